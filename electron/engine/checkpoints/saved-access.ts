import { hash } from 'node:crypto';
import { constants, existsSync, lstatSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { logFailure } from '../../base/log.ts';
import { entryAt } from '../../base/paths.ts';
import { replaceFile } from '../files/write.ts';
import { mapInGroups } from './in-groups.ts';

/** Each costs one run of `cp`, and under some umasks every file of a project is of this kind. */
const MAX_FILES = 100;
/** What any new file of this user's gets. */
const USUAL_MODES = new Set([0o666, 0o777].map((mode) => mode & ~process.umask()));
const OTHERS_READ = 0o004;

/** The mode of such a file does not say who gets that access: it may be a group of its own, or the users in its ACL. */
const favoursGroup = (mode: number): boolean =>
  (mode & constants.S_IFMT) === constants.S_IFREG &&
  ((mode >> 3) & ~mode & 0o6) !== 0 &&
  !USUAL_MODES.has(mode & 0o777);

/** Tests for such modes. Files that not everyone can read come first, since only so many are kept. */
export const SHARED_MODES = [0, OTHERS_READ].map(
  (bit) => (mode: number) => favoursGroup(mode) && (mode & OTHERS_READ) === bit,
);

/**
 * Keeps the group, ACL and extended attributes of files that are shared with only some users. With its mode alone, a
 * deleted one would come back open to the user's whole group. Node cannot read an ACL, so each is kept on an empty file.
 */
export class SavedAccess {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A file that is gone keeps its record. */
  async note(paths: string[]): Promise<void> {
    await mapInGroups(paths.slice(0, MAX_FILES), (path) => this.#save(path).catch(logFailure("Saving a file's ACL")));
  }

  /** An empty file with the attributes that this one last had with this mode. */
  copyOf(path: string, mode: number): string | undefined {
    const copy = this.#copyPath(path, mode);
    return favoursGroup(mode) && existsSync(copy) ? copy : undefined;
  }

  async #save(path: string): Promise<void> {
    const stats = entryAt(path);
    if (!stats || !favoursGroup(stats.mode)) return;
    const { mode, ctime } = stats;
    const copy = this.#copyPath(path, mode);
    // The copy's time says which state of the file it stands for.
    if (lstatSync(copy, { throwIfNoEntry: false })?.mtime.getTime() === ctime.getTime()) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    await replaceFile(copy, new Uint8Array(), { attributesOf: path, mode, flush: false });
    utimesSync(copy, ctime, ctime);
  }

  #copyPath(path: string, mode: number): string {
    return join(this.#folder, hash('sha256', `${mode & 0o777} ${path}`));
  }
}
