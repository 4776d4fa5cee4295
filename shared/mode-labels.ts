import type { Mode } from './permissions.ts';

export const MODE_LABELS: Record<Mode, { title: string; description: string }> = {
  ask: { title: 'Ask', description: 'Reads the project freely. Asks before anything else.' },
  plan: { title: 'Plan', description: 'Reads, and runs tests in the sandbox. Changes nothing.' },
  'accept-edits': { title: 'Accept edits', description: 'Edits the project unasked. Asks for commands.' },
  'sandboxed-auto': {
    title: 'Sandboxed auto',
    description: 'Edits, runs commands and commits unasked, in the sandbox.',
  },
};
