import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { fieldsOf, Trees } from './trees.ts';
import type { WorkTree } from './work-tree.ts';

/** The submodules below the root that are at another commit than in `base`, or have uncommitted files. */
export async function changedSubmodules(tree: WorkTree, base: string): Promise<string[]> {
  const { host, repository, trees } = tree;
  const declared = await trees.attempt([
    'config',
    '--file=.gitmodules',
    '-z',
    '--get-regexp',
    '^submodule[.].*[.]path$',
  ]);
  const changed = [];
  for (const entry of fieldsOf(declared.stdout)) {
    const inner = new Trees(host, resolvePath(repository.top, entry.slice(entry.indexOf('\n') + 1)));
    if (inner.folder === host.root || !isInside(host.root, inner.folder) || !inner.exists) continue;
    const path = displayPath(host.root, inner.folder);
    // Git is not let into submodules by itself, so each is asked from within.
    const answers = await Promise.all([
      trees.attempt(['diff-index', '--name-only', base, '--', `:(literal)${tree.gitPath(path)}`]),
      inner.attempt(['status', '--porcelain']),
    ]);
    if (answers.some(({ stdout }) => stdout.length > 0)) changed.push(path);
  }
  return changed;
}
