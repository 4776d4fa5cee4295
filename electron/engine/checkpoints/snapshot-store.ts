import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { WorkspaceContext } from '../../base/context.ts';
import { Journal } from '../store/journal.ts';
import { Preference } from '../store/preferences.ts';
import { RestoreStore } from '../store/restore-store.ts';
import { FolderModes } from './folder-modes.ts';
import { Images } from './images.ts';
import { SavedAccess } from './saved-access.ts';

const DEFAULT_CAP = 2 * 2 ** 30;

/** Where one project's snapshots are kept. */
export class SnapshotStore {
  readonly root: string;
  readonly folder: string;
  readonly journal: Journal;
  readonly restores: RestoreStore;
  readonly images: Images;
  readonly folderModes: FolderModes;
  readonly access: SavedAccess;
  readonly #cap: Preference<number>;

  constructor({ root, dataDir, database }: WorkspaceContext) {
    this.root = root;
    this.folder = join(dataDir, 'snapshots', hash('sha256', root).slice(0, 16));
    this.journal = new Journal(database, root);
    this.restores = new RestoreStore(database);
    this.images = new Images(join(this.folder, 'images'));
    this.folderModes = new FolderModes(database, root);
    this.access = new SavedAccess(join(this.folder, 'access'));
    this.#cap = new Preference(database, 'snapshots.cap', z.number().positive());
  }

  /** In bytes, for each project. */
  get cap(): number {
    return this.#cap.get() ?? DEFAULT_CAP;
  }

  set cap(bytes: number) {
    this.#cap.set(bytes);
  }
}
