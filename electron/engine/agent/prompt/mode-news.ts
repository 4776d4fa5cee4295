import type { ChatItem } from '#shared/chat.ts';
import { type Mode, MODES } from '#shared/permissions.ts';

const DESCRIPTIONS: Record<Mode, string> = {
  ask: 'You may change files and run commands. The user is asked where needed.',
  plan: 'Only reading is allowed. Investigate, then reply with a plan; edits and other commands are refused.',
  'accept-edits': 'Your edits in the project land without review. The user is still asked about commands.',
  'sandboxed-auto':
    'Edits land without review, and commands run unasked in a sandbox that has no network and can write only in the project, less `.git`. Files in /tmp may not outlast a command. If the sandbox makes a command fail, the user is asked to run it outside.',
};

const opening = (mode: Mode) => `Mode: ${mode}.`;

/** What to tell a model that has not heard of the chat's mode. It is news, so that the system prompt can stay. */
export function modeNews(items: readonly ChatItem[], mode: Mode): string | undefined {
  const modeOf = (item?: ChatItem) =>
    item?.kind === 'news' && MODES.find((each) => item.text.startsWith(opening(each)));
  const told = modeOf(items.findLast(modeOf));
  // A summary may speak of a mode that has ended.
  const assumed = items.some((item) => item.kind === 'epoch' && item.compaction) ? undefined : 'ask';
  return (told || assumed) === mode ? undefined : `${opening(mode)} ${DESCRIPTIONS[mode]}`;
}
