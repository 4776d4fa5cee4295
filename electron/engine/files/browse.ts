// The files of a workspace, as the user browses them.
import { accessSync, constants, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { extname, isAbsolute, join } from 'node:path';
import { type FileContent, type FolderEntry, MAX_SHOWN_BYTES } from '#shared/api/files.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { ignoreSystemError, probe } from '../../base/system-errors.ts';
import { contentHash, encodingName, isBinary } from '../../base/text.ts';
import { listFiles } from './list-files.ts';
import { statIfExists } from './read.ts';
import { lineEndsOf, reviewText } from './review-text.ts';

const MAX_IMAGE_BYTES = 20 * 2 ** 20;
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
  '.avif': 'avif',
  '.bmp': 'bmp',
  '.ico': 'x-icon',
};
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The real path. A link that leads out of the root is refused like any other way out. */
export function pathInside(root: string, path: string): string {
  // A file may be named `~`.
  const real = resolvePath(root, isAbsolute(path) ? path : `./${path}`);
  if (!isInside(root, real)) throw new Error(`${path} lies outside the project.`);
  return real;
}

/** Folders first. Nothing for a folder that cannot be read, or lies outside. */
export async function listFolder(root: string, folder: string): Promise<FolderEntry[] | undefined> {
  const real = probe(() => resolvePath(root, `./${folder}`));
  if (!real || !isInside(root, real)) return undefined;
  return (await readdir(real, { withFileTypes: true }).catch(ignoreSystemError))
    ?.filter(({ name }) => name !== '.git')
    .map((entry) => {
      const target = entry.isSymbolicLink() ? probe(() => statSync(join(real, entry.name))) : entry;
      return { name: entry.name, isFolder: target?.isDirectory() ?? false };
    })
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name));
}

/** Why the user cannot save this file from the window, if so. */
export function whyReadOnly(root: string, path: string): string | undefined {
  if (!isInside(root, path)) return 'It lies outside the project.';
  if (/(^|\/)\.git(\/|$)/i.test(displayPath(root, path))) return 'It is one of git’s own files.';
  const stats = statIfExists(path);
  const isWritable = !stats || (stats.mode & 0o222 && probe(() => accessSync(path, constants.W_OK) ?? true));
  return isWritable ? undefined : 'It is read-only.';
}

export async function readContent(root: string, path: string): Promise<FileContent> {
  const stats = statIfExists(path);
  if (!stats) return { kind: 'missing', version: 'missing' };
  if (stats.isDirectory()) return { kind: 'folder', version: 'folder' };
  if (!stats.isFile()) throw new Error('It is a pipe, socket or device, not a regular file.');
  const imageType = IMAGE_TYPES[extname(path).toLowerCase()];
  if (stats.size > (imageType ? MAX_IMAGE_BYTES : MAX_SHOWN_BYTES))
    return { kind: 'huge', bytes: stats.size, version: `${stats.size}` };

  const bytes = await readFile(path);
  const version = `${contentHash(bytes)}-${stats.mode}`;
  if (imageType) {
    const url = `data:image/${imageType};base64,${bytes.toString('base64')}`;
    return { kind: 'image', url, bytes: bytes.length, version };
  }
  if (isBinary(bytes)) return { kind: 'binary', bytes: bytes.length, version };
  const format = [encodingName(bytes).replace('one that is not', 'Not'), lineEndsOf(bytes)]
    .filter((name) => !['UTF-8', 'LF', ''].includes(name))
    .join(', ');
  return { kind: 'text', text: reviewText(bytes), format, readOnly: whyReadOnly(root, path), version };
}

/** A program names files from its own folder, and a reply may give a name alone, so the ends of paths count too. */
export async function locate(root: string, names: { name: string; orEnding: boolean }[]): Promise<string[][]> {
  let listing: Map<string, string[]> | undefined;
  const lastName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const found: string[][] = [];
  for (const { name, orEnding } of names) {
    const real = probe(() => resolvePath(root, name));
    if (real && isInside(root, real) && probe(() => statSync(real))) found.push([displayPath(root, real)]);
    else if (!orEnding || isAbsolute(name)) found.push([]);
    else {
      listing ??= Map.groupBy(await listFiles(root), lastName);
      const ending = `/${name.replaceAll('\\', '/').replace(/^(\.\.?\/)+/, '')}`;
      found.push((listing.get(lastName(ending)) ?? []).filter((path) => `/${path}`.endsWith(ending)).slice(0, 2));
    }
  }
  return found;
}
