import { statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { findFiles } from '../workspace/list-files.ts';
import { decodeText } from '../workspace/text.ts';
import { type Route, takesFile } from './routing.ts';

export const MAX_FILE_BYTES = 2_000_000;
const FILES_PER_TURN = 500;
const MANIFEST = /\.(json|jsonc|toml|ya?ml|mod|sum|work|lock|cfg|ini|clangd)$|compile_flags\.txt$/;

/** Nothing for a file that is gone, too large, or not a plain file. */
export async function readSource(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(await readFile(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** The files under a folder of the project that are not ignored. They are chosen as they arrive, to block nothing. */
export async function filesUnder(root: string, folder: string, isWanted: (path: string) => boolean): Promise<string[]> {
  const paths: string[] = [];
  await findFiles({ root, path: folder }, (name) => {
    const path = join(folder, name);
    if (isWanted(path)) paths.push(path);
    return false;
  });
  return paths;
}

export interface DiskChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

function stampOf(path: string): number | undefined {
  try {
    const { mtimeMs, ctimeMs, size } = statSync(path);
    return mtimeMs + ctimeMs + size;
  } catch {
    return undefined;
  }
}

/** Finds what commands and the user changed. Unlike a watcher, a scan cannot be late. */
export class DiskScanner {
  readonly #route: Route;
  readonly #project: string;
  #stamps: Map<string, number> | undefined;
  #scannedAt = -1;

  constructor(route: Route, project: string) {
    this.#project = project;
    this.#route = route;
  }

  /** What differs from the last scan. Calls that waited in line share one that began after they were made. */
  async changes(askedAt: number): Promise<DiskChange[]> {
    if (this.#scannedAt > askedAt) return [];
    const startedAt = performance.now();
    const stamps = new Map<string, number>();
    const { spec, root } = this.#route;
    const paths = await filesUnder(this.#project, root, (path) => takesFile(spec, path) || MANIFEST.test(path));
    for (const [index, path] of paths.entries()) {
      if (index % FILES_PER_TURN === 0) await nextTurn();
      const stamp = stampOf(path);
      if (stamp !== undefined) stamps.set(path, stamp);
    }
    const before = this.#stamps ?? stamps;
    this.#stamps = stamps;
    this.#scannedAt = startedAt;
    const changes: DiskChange[] = [];
    for (const [path, stamp] of stamps) {
      if (before.get(path) !== stamp) changes.push({ path, kind: before.has(path) ? 'changed' : 'created' });
    }
    for (const path of before.keys()) if (!stamps.has(path)) changes.push({ path, kind: 'deleted' });
    return changes;
  }
}
