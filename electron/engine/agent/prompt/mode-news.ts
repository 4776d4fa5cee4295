import type { ChatItem } from '#shared/chat.ts';
import { type Mode, MODES } from '#shared/permissions.ts';

const SANDBOX =
  'Commands run unasked in a sandbox, which can write only to the project, caches and its own /tmp. /tmp, localhost and ' +
  'background jobs last between commands. Everyday git works. A new host is put to the user as it is reached. ' +
  'What plainly needs the outside, such as `git push`, `gh` or `docker`, asks and then runs outside: ' +
  'give it a command of its own. For anything else that the sandbox stops, set `outside_sandbox`, on the failed part alone.';

const DESCRIPTIONS: Record<Mode, string> = {
  ask: 'You may change files and run commands. The user is asked where needed.',
  plan: 'Investigate, settle open choices with `question`, then reply with the whole plan in numbered steps, also when you revise it. Answer a mere question without numbered steps. The user approves it to start the work. Edits are refused. Where there is a sandbox, tests and other commands run in it, with the project read-only.',
  'accept-edits': 'Your edits in the project land without review. The user is still asked about commands.',
  'sandboxed-auto': `Edits land without review. ${SANDBOX}`,
};

const opening = (mode: Mode) => `Mode: ${mode}.`;

/** What to tell a model that has not heard of the chat's mode. It is news, so that the system prompt can stay. */
export function modeNews(items: readonly ChatItem[], mode: Mode, isSandboxChosen = false): string | undefined {
  const addsSandbox = isSandboxChosen && (mode === 'ask' || mode === 'accept-edits');
  const describe = (each: Mode) => `${opening(each)} ${DESCRIPTIONS[each]}`;
  const news = addsSandbox ? `${describe(mode)} ${SANDBOX}` : describe(mode);
  const textOf = (item?: ChatItem) =>
    item?.kind === 'news' && MODES.some((each) => item.text.startsWith(opening(each))) ? item.text : undefined;
  // A summary may speak of a mode that has ended.
  const assumed = items.some((item) => item.kind === 'epoch' && item.compaction) ? undefined : describe('ask');
  return (textOf(items.findLast(textOf)) ?? assumed) === news ? undefined : news;
}
