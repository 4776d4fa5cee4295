import { delimiter } from 'node:path';
import type { WorkspaceContext } from '../../../base/context.ts';
import { rebasePath } from '../../../base/paths.ts';
import type { WorktreeRecord } from '../../store/worktree-store.ts';

/** Lathe may have been started from a shell in which the project's virtualenv was active. */
const LEADS_TO_CODE = /^(PATH|PWD|VIRTUAL_ENV|PYTHONPATH|NODE_PATH)$/i;

/** The context of a worktree's workspace, whose programs find the worktree's code and not the user's. */
export function worktreeContext(context: WorkspaceContext, { folder, usersFolder }: WorktreeRecord): WorkspaceContext {
  const rebased = (paths: string) =>
    paths
      .split(delimiter)
      .map((path) => rebasePath(path, usersFolder, folder))
      .join(delimiter);
  return {
    ...context,
    worktree: { folder, usersFolder },
    async environment() {
      const variables = Object.entries(await context.environment());
      return Object.fromEntries(
        variables.map(([name, value]) => [name, LEADS_TO_CODE.test(name) ? rebased(value) : value]),
      );
    },
  };
}
