import { join } from 'node:path';
import type { GitState } from '#shared/api/files.ts';
import { displayPath } from '../../base/paths.ts';
import type { WorkTree } from './work-tree.ts';

function stateOf(code: string): GitState {
  if (code === '??') return 'untracked';
  if (code === '!!') return 'ignored';
  if (/U|AA|DD/.test(code)) return 'conflicted';
  if (code.includes('D')) return 'deleted';
  return code.includes('A') ? 'added' : 'modified';
}

/** Git's status, with paths from the root. A folder that is untracked or ignored as a whole ends in a slash. */
export async function fileStates(
  tree: WorkTree,
  untracked: 'normal' | 'all' = 'normal',
): Promise<[string, GitState][]> {
  const flags = ['--porcelain=v1', '-z', '--no-renames', `--untracked-files=${untracked}`, '--ignored=matching'];
  const listing = await tree.git(['status', ...flags, '--', `:(literal)${tree.gitPath('.') || '.'}`]);
  return listing
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((row) => {
      const path = displayPath(tree.host.root, join(tree.repository.top, row.slice(3).replace(/\/$/, '')));
      return [row.endsWith('/') ? `${path}/` : path, stateOf(row.slice(0, 2))];
    });
}
