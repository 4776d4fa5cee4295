import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { z } from 'zod';
import { forEachPaced } from '../../base/pace.ts';
import { displayPath, entryAt } from '../../base/paths.ts';
import { Preference } from '../store/preferences.ts';
import { isDiverted } from './versions.ts';

/** What a new folder gets anyway. */
const USUAL_MODES = [0o755, 0o775];

/** The last mode seen of each folder with an unusual one, so that a private folder which was deleted comes back private. */
export class FolderModes {
  readonly #root: string;
  readonly #saved: Preference<[string, number][]>;

  constructor(database: DatabaseSync, root: string) {
    this.#root = root;
    this.#saved = new Preference(database, `folder-modes:${root}`, z.array(z.tuple([z.string(), z.number()])));
  }

  /** A folder that is gone keeps its record. */
  async note(names: Iterable<string>): Promise<void> {
    if (process.platform === 'win32') return;
    const modes = new Map(this.#saved.get());
    let hasChanged = false;
    await forEachPaced(names, (name) => {
      const stats = entryAt(join(this.#root, name));
      if (!stats?.isDirectory()) return;
      const mode = stats.mode & 0o7777;
      if (USUAL_MODES.includes(mode)) hasChanged = modes.delete(name) || hasChanged;
      else if (modes.get(name) !== mode) {
        modes.set(name, mode);
        hasChanged = true;
      }
    });
    if (hasChanged) this.#saved.set([...modes]);
  }

  /** Makes the folders above `path` that are missing. */
  makeFoldersFor(path: string): void {
    const folder = dirname(path);
    if (existsSync(folder) || isDiverted(path)) return;
    this.makeFoldersFor(folder);
    mkdirSync(folder, { recursive: true });
    const mode = new Map(this.#saved.get()).get(displayPath(this.#root, folder));
    // The owner must be able to put the files back.
    if (mode !== undefined) chmodSync(folder, mode | 0o700);
  }
}
