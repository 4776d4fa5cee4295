// A pull runs outside the sandbox, and so do its hooks. One that runs `npm install` runs what the chat has edited.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entryAt } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

const FAST_FORWARD_HOOKS = ['post-merge', 'post-index-change', 'reference-transaction'];
/** The settings decide between a merge and a rebase. */
const MERGE_OR_REBASE_HOOKS =
  'pre-merge-commit prepare-commit-msg commit-msg pre-rebase post-checkout post-commit post-rewrite'.split(' ');

/** As `git lfs install` writes it: a check that the program is there, and the call. */
const LFS_LINE = /^(#.*|command -v git-lfs >\/dev\/null 2>&1 \|\| \{ .* exit \d; \}|git lfs [a-z-]+ "\$@"|)$/;
const HUSKY_STUB_LINE = /^\. "\S+( "\$0"\))?\/h"$/;

function runsProjectCode(folder: string, name: string): boolean {
  const file = join(folder, name);
  if (!entryAt(file)) return false;
  // husky has a stub in `_` for every hook, which runs the script of the same name beside that folder, if there is one.
  if (basename(folder) === '_' && existsSync(join(dirname(folder), name))) return true;
  const lines = probe(() => readFileSync(file, 'utf8').split('\n')) ?? [];
  return !lines.every((line) => LFS_LINE.test(line) || HUSKY_STUB_LINE.test(line));
}

/** The first hook in `folder` that a pull may run. */
export function hookOfPull(folder: string, onlyFastForwards: boolean): string | undefined {
  const names = [...FAST_FORWARD_HOOKS, ...(onlyFastForwards ? [] : MERGE_OR_REBASE_HOOKS)];
  return names.find((name) => runsProjectCode(folder, name));
}
