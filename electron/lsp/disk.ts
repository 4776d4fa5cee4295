import { statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { listFiles } from '../workspace/list-files.ts';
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

/** Absolute paths of the files that git does not ignore. */
export const filesUnder = async (folder: string): Promise<string[]> =>
  (await listFiles(folder)).map((file) => join(folder, file));

export interface DiskChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

function stampOf(path: string): string | undefined {
  try {
    const { mtimeMs, ctimeMs, size } = statSync(path);
    return `${mtimeMs} ${ctimeMs} ${size}`;
  } catch {
    return undefined;
  }
}

/** Finds what commands and the user changed. Unlike a watcher, a scan cannot be late. */
export class DiskScanner {
  readonly #route: Route;
  #stamps: Map<string, string> | undefined;

  constructor(route: Route) {
    this.#route = route;
  }

  /** What differs from the last call. */
  async changes(): Promise<DiskChange[]> {
    const stamps = new Map<string, string>();
    for (const [index, path] of (await filesUnder(this.#route.root)).entries()) {
      if (index % FILES_PER_TURN === 0) await nextTurn();
      const stamp = takesFile(this.#route.spec, path) || MANIFEST.test(path) ? stampOf(path) : undefined;
      if (stamp) stamps.set(path, stamp);
    }
    const before = this.#stamps ?? stamps;
    this.#stamps = stamps;
    const changes: DiskChange[] = [];
    for (const [path, stamp] of stamps) {
      if (before.get(path) !== stamp) changes.push({ path, kind: before.has(path) ? 'changed' : 'created' });
    }
    for (const path of before.keys()) if (!stamps.has(path)) changes.push({ path, kind: 'deleted' });
    return changes;
  }
}
