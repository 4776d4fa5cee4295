// How a command runs, once it may.
import type { Place } from '#shared/permissions.ts';
import { againstWatching } from '../bash-analysis/watchers.ts';
import type { ConfineRequest } from './confine.ts';
import { type CommandFacts, isReadOnly } from './doubts.ts';
import type { Execution } from './effects.ts';
import { usesSandbox } from './policy.ts';

/**
 * What the analysis takes for granted: `cd` goes where it says, and a repository picks no pager. By `AI_AGENT`, tools
 * such as Vitest know not to wait for keys.
 */
const COMMAND_ENV = { CDPATH: '', GIT_PAGER: 'cat', AI_AGENT: 'lathe' };
/** git neither refreshes its index nor fetches a missing object while it reads. */
export const READ_ONLY_ENV = {
  ...COMMAND_ENV,
  GIT_OPTIONAL_LOCKS: '0',
  GIT_ALLOW_PROTOCOL: '',
  GIT_NO_LAZY_FETCH: '1',
};

export async function executionOf(
  place: Place,
  { steps, gitConcerns }: CommandFacts,
  request: Omit<ConfineRequest, 'steps' | 'project'>,
): Promise<Execution> {
  const readOnly = isReadOnly(steps);
  const { closesInput, env } = againstWatching(steps);
  const plain = { readOnly, wrapper: [], env: readOnly ? READ_ONLY_ENV : { ...COMMAND_ENV, ...env }, closesInput };
  if (place === 'outside') return plain;
  // A harmless command joins its chat's sandbox too: it needs that /tmp, and a job there could swap a link under it.
  if (readOnly && !usesSandbox(request.policy))
    return { ...plain, wrapper: (await request.sandboxes.platform()).readOnlyWrapper };
  const { confineCommand } = await import('./confine.ts');
  const project = place === 'sandbox' ? 'writable' : 'read-only';
  const approvedGit = [...gitConcerns.keys()].map(({ args }) =>
    args.slice(1).map(({ text, known }) => (known ? text : undefined)),
  );
  return { ...plain, confine: confineCommand({ ...request, steps, project, approvedGit }) };
}
