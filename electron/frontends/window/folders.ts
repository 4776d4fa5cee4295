import { accessSync, constants, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Folder, FolderStatus } from '#shared/api/window.ts';
import { isInside, resolvePath } from '../../base/paths.ts';

const MAX_POINTER_BYTES = 8192;

/** In a checkout, the first word that is not a switch names the app itself. */
export const folderArguments = (argv: string[], fromCheckout: boolean): string[] =>
  argv
    .slice(1)
    .filter((word) => !word.startsWith('-'))
    .slice(fromCheckout ? 1 : 0)
    .map((word) => resolve(word));

/** One spelling for each folder, so that it has one window and one list of chats. */
export function projectRoot(path: string): string {
  const root = resolvePath(process.cwd(), path);
  const stats = statSync(root, { throwIfNoEntry: false });
  if (!stats) throw new Error(`The folder \`${path}\` does not exist.`);
  if (!stats.isDirectory()) throw new Error(`\`${path}\` is a file. Lathe opens folders.`);
  accessSync(root, constants.R_OK);
  return root;
}

export const describeFolder = (path: string): Folder => ({
  path,
  name: basename(path) || path,
  label: isInside(homedir(), path) ? join('~', relative(homedir(), path)) : path,
});

const statOf = (path: string) => stat(path).catch(() => undefined);

async function readPointer(file: string): Promise<string> {
  const stats = await statOf(file);
  return stats?.isFile() && stats.size < MAX_POINTER_BYTES ? (await readFile(file, 'utf8')).trim() : '';
}

/** Read from git's files: it is asked for every few seconds, and git need not be installed. */
async function branchOf(folder: string): Promise<string | undefined> {
  const worktree = /^gitdir: (.+)/.exec(await readPointer(join(folder, '.git')))?.[1];
  const head = await readPointer(resolve(folder, worktree ?? '.git', 'HEAD'));
  if (!head) return dirname(folder) === folder ? undefined : branchOf(dirname(folder));
  // A reftable repository keeps `.invalid` here.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[\da-f]{7}/.exec(head)?.[0];
}

export async function folderStatus(root: string): Promise<FolderStatus> {
  if (!(await statOf(root))?.isDirectory()) return { missing: true };
  return { missing: false, branch: await branchOf(root).catch(() => undefined) };
}
