// A sandbox can guard only the paths that exist. A protected one that a command creates is found afterwards.
import { type Dirent, readlinkSync, renameSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { displayPath, entryAt, isInside, resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { isProtectedName } from './protected-paths.ts';

const MAX_FOLDERS = 5000;

/** Goes level by level, as far as `mayEnter` lets it. */
async function search(roots: string[], mayEnter: (depth: number, folders: number) => boolean) {
  const paths: string[] = [];
  let depth = 0;
  let folders = 1;
  for (let level = roots; level.length > 0 && mayEnter(depth, folders); depth++) {
    const listings = level.map((folder) => readdir(folder, { withFileTypes: true }).catch((): Dirent[] => []));
    level = [];
    for (const entry of (await Promise.all(listings)).flat()) {
      if (isProtectedName(entry.name)) paths.push(join(entry.parentPath, entry.name));
      else if (entry.isDirectory() && entry.name !== 'node_modules') level.push(join(entry.parentPath, entry.name));
    }
    folders += level.length;
    if (level.length === 0) return { paths, depth: Infinity };
  }
  return { paths, depth };
}

/** It stays the same when the user saves the file or its folder is moved, and differs when a link is replaced. */
function identityOf(path: string): string | undefined {
  const entry = entryAt(path);
  if (!entry) return undefined;
  const { dev, ino } = statSync(dirname(path));
  return [dev, ino, path.slice(dirname(path).length), entry.isSymbolicLink() && readlinkSync(path)].join('\0');
}

function setAside(path: string): string | undefined {
  let aside = `${path}.blocked`;
  for (let count = 2; entryAt(aside); count++) aside = `${path}.blocked-${count}`;
  return probe(() => {
    renameSync(path, aside);
    return aside;
  });
}

export interface ProtectedWatch {
  /** The protected paths throughout the project, for the sandbox to guard. */
  existing: string[];
  /** When a protected path was made, if that was since the command began, and no review has let it stand. */
  madeAt(path: string): number | undefined;
  /** Says what has appeared since, if anything. What `isCommands` is renamed, so that nothing obeys it. */
  review(isCommands: (madeAt: number) => boolean): Promise<string | undefined>;
}

/** `places` are further paths in the writable `folders` that a command may not write to. */
export async function watchProtected(root: string, folders: string[], places: string[]): Promise<ProtectedWatch> {
  const before = await search(folders, (_depth, count) => count <= MAX_FOLDERS);
  const known = new Set([...before.paths, ...places].map(identityOf));
  const named = (path: string) => code(displayPath(root, path), 200);
  return {
    existing: before.paths,
    madeAt(path) {
      const identity = folders.some((folder) => isInside(folder, path)) && identityOf(path);
      return identity && !known.has(identity) ? entryAt(path)?.birthtimeMs : undefined;
    },
    async review(isCommands) {
      const after = await search(folders, (depth) => depth < before.depth);
      const notes: string[] = [];
      for (const path of new Set([...after.paths, ...places])) {
        const identity = identityOf(path);
        if (!identity || known.has(identity)) continue;
        const undo = isCommands(entryAt(path)?.birthtimeMs ?? 0);
        // Behind a link that the command made, a place may be any file of the user's.
        const aside = undo && resolvePath(root, dirname(path)) === dirname(path) ? setAside(path) : undefined;
        if (!aside) known.add(identity);
        notes.push(
          aside
            ? `A command in the sandbox created ${named(path)}, which is protected, so it is now ${named(aside)}. Moving it back needs consent.`
            : `The protected path ${named(path)} appeared while a command ran in the sandbox. Look at it before you rely on it.`,
        );
      }
      const more = notes.length > 5 ? ` The same goes for ${notes.length - 5} more.` : '';
      return notes.slice(0, 5).join(' ') + more || undefined;
    },
  };
}
