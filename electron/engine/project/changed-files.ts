import { join } from 'node:path';
import { repositoryOf } from '../../base/git.ts';
import { logFailure } from '../../base/log.ts';
import { isInside } from '../../base/paths.ts';
import { fileStates } from '../git/file-states.ts';
import { WorkTree } from '../git/work-tree.ts';
import type { Workspace } from '../workspace/workspace.ts';

async function uncommittedFiles({ root, services }: Workspace): Promise<string[]> {
  const repository = await repositoryOf(services.git);
  if (!repository) return [];
  const states = await fileStates(new WorkTree(services.git, repository), 'all');
  return states.flatMap(([path, state]) => (state === 'ignored' ? [] : join(root, path)));
}

/** The workspace's files that these turns have changed, and then those that are not committed. */
export async function changedFiles(workspace: Workspace, turnIds: string[]): Promise<string[]> {
  const { root, checkpoints } = workspace;
  const own = checkpoints.changes.chains(turnIds, {}).map(({ path }) => path);
  const uncommitted = await uncommittedFiles(workspace).catch(logFailure('Listing the uncommitted files'));
  return [...new Set([...own, ...(uncommitted ?? [])])].filter((path) => isInside(root, path));
}
