import { delimiter } from 'node:path';
import type { WorkspaceContext } from '../../../base/context.ts';
import { rebasePath } from '../../../base/paths.ts';
import type { WorktreeRecord } from '../../store/worktree-store.ts';
import { editableFolders } from './editable-installs.ts';

/** Lathe may have been started from a shell in which the project's virtualenv was active. */
const LEADS_TO_CODE = /^(PATH|PWD|VIRTUAL_ENV|PYTHONPATH|NODE_PATH)$/i;

/** The context of a worktree's workspace, whose programs find the worktree's code and not the user's. */
export function worktreeContext(context: WorkspaceContext, { folder, usersFolder }: WorktreeRecord): WorkspaceContext {
  const rebased = (paths: string) =>
    paths
      .split(delimiter)
      .map((path) => rebasePath(path, usersFolder, folder))
      .join(delimiter);
  let editable: Promise<string[]> | undefined;
  return {
    ...context,
    worktree: { folder, usersFolder },
    async environment() {
      const users = await context.environment();
      const imported = await (editable ??= editableFolders(users, context.projectRoot, usersFolder));
      // Python looks here before it looks at what is installed.
      const PYTHONPATH = [users.PYTHONPATH, ...imported].filter(Boolean).join(delimiter);
      const variables = Object.entries<string>({ ...users, ...(PYTHONPATH && { PYTHONPATH }) });
      return Object.fromEntries(
        variables.map(([name, value]) => [name, LEADS_TO_CODE.test(name) ? rebased(value) : value]),
      );
    },
  };
}
