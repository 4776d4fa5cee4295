import { FilePen, Hand, ListTree, type LucideIcon, ShieldCheck } from 'lucide-react';
import type { Mode } from '#shared/permissions.ts';

export const MODE_LABELS: Record<Mode, { title: string; description: string; icon: LucideIcon }> = {
  ask: { title: 'Ask', description: 'Reads the project freely. Asks before anything else.', icon: Hand },
  plan: { title: 'Plan', description: 'Reads, and runs tests in the sandbox. Changes nothing.', icon: ListTree },
  'accept-edits': {
    title: 'Accept edits',
    description: 'Edits the project unasked. Asks for commands.',
    icon: FilePen,
  },
  'sandboxed-auto': {
    title: 'Sandboxed auto',
    description: 'Edits, runs commands and commits unasked, in the sandbox.',
    icon: ShieldCheck,
  },
};
