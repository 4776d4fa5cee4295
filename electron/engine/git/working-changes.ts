// How the files on disk differ from a commit, whatever is staged.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { ChosenFile, GitChanges } from '#shared/api/git.ts';
import type { ChangedFile } from '#shared/changes.ts';
import { formatBytes } from '#shared/text.ts';
import { isSecret } from '../../base/secret-names.ts';
import { MAX_EDIT_BYTES, statIfExists } from '../files/read.ts';
import { installedFolders, isUnder } from './installed-folders.ts';
import { asFields, fieldsOf } from './trees.ts';
import { type DiffRow, type Git, lineOf, type WorkTree } from './work-tree.ts';

const MAX_UNTRACKED = 2000;
const LINK_MODE = '120000';

/** Differs after any write. */
function stampOf(root: string, path: string): string {
  const stats = statIfExists(join(root, path), lstatSync);
  return stats && !stats.isDirectory() ? `${stats.mtimeMs}-${stats.size}-${stats.mode}` : 'none';
}

function noteOn({ before, after }: DiffRow): string | undefined {
  if (before?.mode === LINK_MODE || after?.mode === LINK_MODE) return 'A symbolic link: its target is shown.';
  if (!before || !after || before.mode === after.mode) return undefined;
  return after.mode === '100755' ? 'It was made executable.' : 'It is no longer executable.';
}

function changedFile(root: string, row: DiffRow): ChangedFile {
  const { before, after: _, ...summary } = row;
  const mayHoldSecrets = !before && isSecret(join(root, row.path));
  const note = mayHoldSecrets ? 'It may hold secrets, and git does not ignore it.' : noteOn(row);
  return { ...summary, revision: `${before?.id}:${stampOf(root, row.path)}`, note, mayHoldSecrets };
}

/** A virtualenv that git does not ignore would crowd out the user's files, and be ticked for a commit. */
async function withoutInstalled(git: Git, untracked: string[]): Promise<string[]> {
  if (installedFolders(untracked, []).length === 0) return untracked;
  const installed = installedFolders(untracked, fieldsOf(await git(['ls-files', '-z']), 'latin1'));
  return untracked.filter((path) => !isUnder(installed, path));
}

export function workingChanges(tree: WorkTree, base: string): Promise<Omit<GitChanges, 'submodules'>> {
  const inRoot = ['--', `:(literal)${tree.gitPath('.') || '.'}`];
  return tree.rehearse(async (git) => {
    const listing = await git(['ls-files', '--others', '--exclude-standard', '-z', ...inRoot]);
    const untracked = fieldsOf(listing, 'latin1').filter((path) => !path.endsWith('/'));
    const listed = (await withoutInstalled(git, untracked)).slice(0, MAX_UNTRACKED);
    if (listed.length > 0) {
      // With an empty entry in the index, git compares an untracked file too, and can tell that it was moved.
      const empty = lineOf(await git(['hash-object', '-w', '--stdin']));
      const entries = listed.map((path) => `100644 ${empty}\t${path}`);
      await git(['update-index', '-z', '--index-info'], { input: asFields(entries, 'latin1') });
    }
    const rows = await tree.diff(git, [base, ...inRoot]);
    return {
      base,
      files: rows.map((row) => changedFile(tree.host.root, row)),
      unlisted: untracked.length - listed.length,
    };
  });
}

/** Throws unless these files are still as the user saw them. */
export async function checkRevisions(tree: WorkTree, base: string, seen: ChosenFile[]): Promise<void> {
  const now = new Map((await workingChanges(tree, base)).files.map((file) => [file.path, file]));
  const stale = seen.find((file) =>
    (['from', 'status', 'revision'] as const).some((key) => now.get(file.path)?.[key] !== file[key]),
  );
  if (stale) throw new Error(`${stale.path} has just changed. Look at it again first.`);
}

/** A file of a commit as a checkout would write it, with its line ends and its Git LFS content. */
export async function committedFile(
  tree: WorkTree,
  base: string,
  path: string,
): Promise<{ bytes: Buffer; mode: number } | undefined> {
  const name = tree.gitPath(path);
  const entry = lineOf(await tree.git(['ls-tree', '-l', base, '--', `:(literal)${name}`]));
  const [, mode, id = '', size] = /^(\d+) blob (\w+) +(\d+)/.exec(entry) ?? [];
  if (!mode) return undefined;
  if (Number(size) > MAX_EDIT_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_EDIT_BYTES)}`);
  const form = mode === LINK_MODE ? ['blob'] : ['--filters', `--path=${name}`];
  return { bytes: await tree.trees.bytes(['cat-file', ...form, id]), mode: Number.parseInt(mode, 8) };
}

/** Such as git-crypt. Reading runs none of these, so what the commit holds is not the file's real content. */
export async function hasOwnFilter(tree: WorkTree, path: string): Promise<boolean> {
  const [, , filter = ''] = fieldsOf(await tree.git(['check-attr', '-z', 'filter', '--', tree.gitPath(path)]));
  return !['unspecified', 'unset', 'lfs'].includes(filter);
}
