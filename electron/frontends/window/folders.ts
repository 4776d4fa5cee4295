import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import type { Folder } from '#shared/api/window.ts';
import { isInside, resolvePath } from '../../base/paths.ts';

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
