import { lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InvalidPath, probe } from './system-errors.ts';

const MAX_LINKS = 40;

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);

/** Joined as text: `path.join` would drop a `..` before the link in front of it is followed. */
const under = (base: string, path: string) => (isAbsolute(path) ? path : `${base}${sep}${path}`);

function realPath(path: string, links: { left: number }): string {
  const real = probe(() => realpathSync.native(path));
  if (real !== undefined) return real;
  if (dirname(path) === path) return path;
  const parent = realPath(dirname(path), links);
  const candidate = join(parent, basename(path));
  const target = probe(() => readlinkSync(candidate));
  if (target === undefined) return candidate;
  if (links.left-- === 0) throw new InvalidPath(`${candidate} is a loop of symbolic links.`);
  return realPath(under(parent, target), links);
}

/** The file that the OS would open for `path`, whether or not it exists yet. Dangling links are followed too. */
export function resolvePath(base: string, path: string): string {
  if (path.includes('\0') || path.length > 4096) throw new InvalidPath('That is not a valid path.');
  return realPath(under(base, expandHome(path)), { left: MAX_LINKS });
}

/** Whether `path` is `folder` or lies under it, by whole segments. Both are resolved already. */
export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Relative to the project when inside it, and absolute otherwise. */
export const displayPath = (root: string, path: string): string =>
  isInside(root, path) ? relative(root, path).replaceAll(sep, '/') || '.' : path;

/** The folders of a PATH, less those that would let the project supply a program. */
export const programFolders = (root: string, path = ''): string[] =>
  path.split(delimiter).filter((folder) => isAbsolute(folder) && !isInside(root, folder));

/** The same place under another root. A path outside `from` stays as it is. */
export const rebasePath = (path: string, from: string, to: string): string =>
  isInside(from, path) ? join(to, relative(from, path)) : path;

/** What is at the path itself, without following a link. Nothing if it is missing or out of reach. */
export const entryAt = (path: string): Stats | undefined => probe(() => lstatSync(path, { throwIfNoEntry: false }));

/** A link to a folder counts. */
export const isFolder = (path: string): boolean =>
  probe(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
