// A file as snapshots know it: its bytes or link target, and its mode.
import { constants, lstatSync, realpathSync, type Stats } from 'node:fs';
import { mkdir, readdir, readFile, readlink, rename, rmdir, symlink, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatBytes } from '#shared/text.ts';
import { isInside } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { contentHash } from '../../base/text.ts';
import { MAX_EDIT_BYTES, statIfExists } from '../files/read.ts';
import { replaceFile, temporaryBeside } from '../files/write.ts';
import type { Version } from '../store/journal.ts';
import { isSpelledSo } from './spelling.ts';

export interface Content extends Version {
  bytes: Uint8Array;
}

export const PLAIN_FILE_MODE = 0o100644;
const RUN_BIT = 0o100;
/** Marks a mode that was read from the disk. Of any other, such as one that git kept, only the run bit is certain. */
const EXACT = 0o200000;

export const exactMode = ({ mode }: Stats): number => mode | EXACT;

const isExact = (file: { mode: number }) => (file.mode & EXACT) !== 0;

export const contentOf = (bytes: Uint8Array, mode: number): Content => ({ hash: contentHash(bytes), mode, bytes });

export const isLink = ({ mode }: { mode: number }): boolean => (mode & constants.S_IFMT) === constants.S_IFLNK;

export const isRunnable = (file: { mode: number }): boolean => !isLink(file) && (file.mode & RUN_BIT) !== 0;

const sameMode = (a: Version, b: Version) =>
  isExact(a) && isExact(b) && !isLink(a)
    ? a.mode === b.mode
    : isLink(a) === isLink(b) && isRunnable(a) === isRunnable(b);

export const sameVersion = (a?: Version, b?: Version): boolean =>
  a && b ? a.hash === b.hash && sameMode(a, b) : a === b;

/** Whether a link has taken the place of one of the path's folders, so that the path now leads somewhere else. */
export function isDiverted(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  return statIfExists(folder, lstatSync) ? !isRealPath(folder) : isDiverted(folder);
}

const isRealPath = (path: string) => probe(() => realpathSync.native(path)) === path;

export async function readEntry(path: string, stats: Stats): Promise<Content> {
  if (stats.isSymbolicLink()) return contentOf(await readlink(path, 'buffer'), stats.mode);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_EDIT_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_EDIT_BYTES)}`);
  return contentOf(await readFile(path, { flag: constants.O_RDONLY | constants.O_NONBLOCK }), exactMode(stats));
}

/** The file or link at `path` now. No link is followed, and a name that differs by case is another file's. */
export async function readContent(path: string): Promise<Content | undefined> {
  const stats = isDiverted(path) ? undefined : statIfExists(path, lstatSync);
  return stats && !stats.isDirectory() && isSpelledSo(path) ? readEntry(path, stats) : undefined;
}

/** Also removes the project's folders that this leaves empty. */
export async function removeContent(root: string, path: string): Promise<void> {
  await unlink(path);
  try {
    for (let folder = dirname(path); folder !== root && isInside(root, folder); folder = dirname(folder)) {
      await rmdir(folder);
    }
  } catch {
    // The folder holds something else, and stays.
  }
}

async function removeEmptyFolders(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isDirectory()) throw new Error('a folder with other files has taken its place');
    await removeEmptyFolders(join(folder, entry.name));
  }
  await rmdir(folder);
}

/** Where the exact mode is not known, a file that exists keeps its own, but for the run bits. */
function modeFor(content: Content, existing?: Stats): number {
  if (!existing || isExact(content)) return content.mode;
  if (isRunnable(existing) === isRunnable(content)) return existing.mode;
  return isRunnable(content) ? existing.mode | RUN_BIT | ((existing.mode & 0o444) >> 2) : existing.mode & ~0o111;
}

/** A file that is made anew gets the group, ACL and extended attributes of `attributesOf`. */
export async function writeContent(path: string, content: Content, attributesOf?: string): Promise<void> {
  if (isDiverted(path)) throw new Error('one of its folders is now a symbolic link');
  const stats = statIfExists(path, lstatSync);
  if (stats?.isDirectory()) await removeEmptyFolders(path);
  if (isLink(content)) {
    const temporary = temporaryBeside(path);
    await mkdir(dirname(path), { recursive: true });
    await symlink(Buffer.from(content.bytes), temporary);
    return rename(temporary, path);
  }
  const like = stats?.isFile() ? stats : undefined;
  return replaceFile(path, content.bytes, { like, attributesOf, mode: modeFor(content, like) });
}
