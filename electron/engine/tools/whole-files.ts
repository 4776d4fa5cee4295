// What move, delete and rename share: they change files that the model need not have viewed.
import { existsSync, lstatSync, readdirSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { countOf, formatBytes, messageOf } from '#shared/text.ts';
import { displayPath, expandHome, isInside, resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import type { PreparedCall } from '../agent/tool.ts';
import { resolveLookAlike, spelledOut } from '../files/look-alikes.ts';
import { MAX_EDIT_BYTES, readIfExists, statIfExists } from '../files/read.ts';
import type { EditsByFile } from '../lsp/workspace-edit.ts';
import type { FileEffect } from '../permissions/effects.ts';

const MAX_FILES = 500;
const MAX_NAMED = 20;

export interface Tree {
  files: Map<string, Uint8Array>;
  /** Each before those in it. Empty when the path is a file. */
  folders: string[];
}

/** The entry of that name, even if it is a link: to follow it would move or delete the file that it leads to. */
export function entryInProject(root: string, named: string): string {
  const path = expandHome(named);
  const entry = join(resolvePath(root, dirname(path)), basename(path));
  if (entry === root || !isInside(root, entry))
    throw new Error(`${named} is not inside the project. Use bash for that.`);
  return entry;
}

/** A name that looks the same is only offered: a call made twice would otherwise take a second file. */
function missingError(root: string, path: string): Error {
  const twin = resolveLookAlike(root, path);
  const offer = twin !== path && existsSync(twin) ? ` Did you mean ${spelledOut(displayPath(root, twin))}?` : '';
  return new Error(`${displayPath(root, path)} does not exist.${offer}`);
}

/** A file, or all that a folder holds, ignored or not. */
export function readTree(root: string, top: string): Tree {
  const tree: Tree = { files: new Map(), folders: [] };
  const waiting = [top];
  let bytes = 0;
  for (const path of waiting) {
    const stats = statIfExists(path, lstatSync);
    const name = displayPath(root, path);
    if (!stats) throw missingError(root, path);
    if (stats.isDirectory()) {
      tree.folders.push(path);
      for (const child of readdirSync(path)) waiting.push(join(path, child));
      continue;
    }
    if (!stats.isFile()) throw new Error(`${name} is a symbolic link or a special file. Use bash for that.`);
    bytes += stats.size;
    if (tree.files.size === MAX_FILES || bytes > MAX_EDIT_BYTES)
      throw new Error(`That is over ${MAX_FILES} files or ${formatBytes(MAX_EDIT_BYTES)}. Use bash for that.`);
    tree.files.set(path, readIfExists(path) ?? new Uint8Array());
  }
  if (tree.files.size === 0) throw new Error(`${displayPath(root, top)} holds no files. Use bash for that.`);
  return tree;
}

/** One that still holds something, such as a file that the user left out, stays. */
export function removeEmptied(folders: string[]): void {
  for (const folder of folders.toReversed()) probe(() => rmdirSync(folder));
}

/** A call that cannot be made. The cause is told only once the gate has allowed a look at the path. */
export const failingCall = (title: string, path: string, error: unknown): PreparedCall => ({
  title,
  effects: [{ kind: 'read', path, reveals: 'names' }],
  run: () => Promise.reject(error),
});

type Write = Extract<FileEffect, { kind: 'write' }>;

/** A language server's edits as writes. `expected` is the text that each replaces. */
export async function writesOf(root: string, edits: EditsByFile, expected?: string): Promise<Write[]> {
  const { applyEdits } = await import('../lsp/workspace-edit.ts');
  // The server may know one file by two names, through a link.
  const byRealPath = new Map([...edits].map(([path, own]) => [resolvePath(root, path), own]));
  return [...byRealPath].flatMap(([path, own]): Write[] => {
    try {
      const before = readIfExists(path);
      if (!before) throw new Error('It no longer exists.');
      const after = applyEdits(before, own, expected);
      return before.equals(after) ? [] : [{ kind: 'write', path, before, after }];
    } catch (error) {
      throw new Error(`Nothing was changed. ${displayPath(root, path)}: ${messageOf(error)}`, { cause: error });
    }
  });
}

export function listNames(root: string, paths: string[]): string {
  const names = paths.slice(0, MAX_NAMED).map((path) => displayPath(root, path));
  return names.join(', ') + (paths.length > MAX_NAMED ? ` and ${countOf(paths.length - MAX_NAMED, 'more file')}` : '');
}
