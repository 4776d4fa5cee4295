import { rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { logFailure } from '../../base/log.ts';
import { forEachPaced } from '../../base/pace.ts';
import { entryAt } from '../../base/paths.ts';
import { borrow, dropBorrowed } from './borrow.ts';
import { addFolders, MAX_SNAPSHOT_FILE_BYTES } from './coverage.ts';
import type { PrivateGit } from './private-git.ts';
import type { UserRepository } from './user-repository.ts';
import { exactMode } from './versions.ts';

/** From this many files on, they go into one pack instead of a file each. */
const PACK_FROM = 200;
/** Git compares each file of a new pack with all before it, so one run for very many would outlast its time limit. */
const FILES_PER_PACK = 4000;
/** Git may compare times by whole seconds, and some disks count in twos. */
const COARSE_TIME_MS = 2000;
const NO_BLOB = '0'.repeat(40);
const UNSAFE_NAME = /^\/|(^|\/)(\.\.?|\.git)(\/|$)/i;

export interface Blob {
  id: string;
  mode: number;
}

export const signatureOf = (stats?: Stats): string => `${stats?.size} ${stats?.ino} ${stats?.mode} ${stats?.ctimeMs}`;

/** The private git's index, with what git does not keep: full modes, and times finer than a second. */
export class FileIndex {
  /** Every folder that has had an entry, with those above it. */
  readonly folders = new Set<string>();
  readonly #git: PrivateGit;
  readonly #root: string;
  readonly #modes = new Map<string, number>();
  /** Files that could change again without git noticing, and how they looked. */
  readonly #recent = new Map<string, { signature: string; until: number }>();

  constructor(git: PrivateGit, root: string) {
    this.#git = git;
    this.#root = root;
  }

  has(name: string): boolean {
    return this.#modes.has(name);
  }

  names(): MapIterator<string> {
    return this.#modes.keys();
  }

  namesWith(isWanted: (mode: number) => boolean): string[] {
    const names: string[] = [];
    this.#modes.forEach((mode, name) => isWanted(mode) && names.push(name));
    return names;
  }

  /** Starts from the index that the last process left, else from the user's, else from nothing. */
  async open(user: UserRepository): Promise<void> {
    const hasIndex = this.#git.prepare();
    const repository = hasIndex ? undefined : await user.locate();
    const isBorrowed = repository?.top === this.#root && (await borrow(this.#git, repository));
    if (hasIndex || isBorrowed) {
      const loaded = this.#load(isBorrowed ? user : undefined).then(() => true);
      // A split index, or one of SHA-256 ids, is of no use here.
      if (await loaded.catch(logFailure('Starting a snapshot from an index'))) return;
    }
    this.#modes.clear();
    this.#recent.clear();
    rmSync(this.#git.index, { force: true });
    await this.#git.run(['read-tree', '--empty']);
  }

  /** The entries that may differ from the disk. */
  async changed(): Promise<Map<string, Blob & { isGone?: boolean }>> {
    const now = Date.now();
    const fields = await this.#git.fields(['diff-files', '--raw', '-z', '--no-abbrev', '--no-renames']);
    const changed = new Map<string, Blob & { isGone?: boolean }>();
    for (let at = 0; at < fields.length; at += 2) {
      const [, , id = '', , status] = fields[at]!.split(' ');
      const name = fields[at + 1]!;
      changed.set(name, { id, mode: this.#modes.get(name)!, isGone: status === 'D' });
    }
    const missed = new Set<string>();
    await forEachPaced(this.#recent, ([name, { signature, until }]) => {
      if (changed.has(name)) return;
      if (signatureOf(this.#stat(name)) !== signature) missed.add(name);
      else if (until < now) this.#recent.delete(name);
    });
    return new Map([...changed, ...(await this.blobsOf(missed))]);
  }

  /** What the index has no entry for. A folder with no entry in it is named as a whole. */
  async others(): Promise<string[]> {
    const names = await this.#git.fields(['ls-files', '--others', '--directory', '-z']);
    return names.map((name) => name.replace(/\/$/, ''));
  }

  async blobsOf(names: Set<string>): Promise<Map<string, Blob>> {
    const entries = names.size > 0 ? (await this.#entries()).filter(({ name }) => names.has(name)) : [];
    return new Map(entries.map(({ name, id }) => [name, { id, mode: this.#modes.get(name)! }]));
  }

  async remove(names: string[]): Promise<void> {
    if (names.length === 0) return;
    // From the end, git has the fewest entries to shift.
    const lines = names.map((name) => `0 ${NO_BLOB}\t${name}\0`).reverse();
    await this.#git.run(['update-index', '-z', '--index-info'], lines.join(''));
    for (const name of names) {
      this.#modes.delete(name);
      this.#recent.delete(name);
    }
  }

  /** If it fails, some of the files may have been stored. */
  async add(files: { name: string; stats: Stats }[], seenAt: number): Promise<void> {
    const packing = files.length >= PACK_FROM ? ['-c', 'core.bigFileThreshold=1'] : [];
    for (let start = 0; start < files.length; start += FILES_PER_PACK) {
      const some = files.slice(start, start + FILES_PER_PACK);
      const names = some.map(({ name }) => `${name}\0`).join('');
      await this.#git.run([...packing, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], names);
      for (const { name, stats } of some) this.#note(name, stats, seenAt);
    }
  }

  /** Reads each entry's mode from the disk. Of a `lender`'s entries it keeps those that stand for the exact bytes. */
  async #load(lender?: UserRepository): Promise<void> {
    this.#modes.clear();
    this.#recent.clear();
    const now = Date.now();
    const [entries, converted] = await Promise.all([this.#entries(), lender?.convertedFiles()]);
    if (entries.some(({ name }) => UNSAFE_NAME.test(name)))
      throw new Error('the index names a file outside the project');
    const sizes = lender && (await this.#git.sizes(entries.map(({ id }) => id)));
    const unfit = new Set(converted);
    await forEachPaced(entries.entries(), ([at, { name, id, isPlain }]) => {
      if (Number.isNaN(sizes?.[at])) dropBorrowed(this.#git, id);
      const stats = this.#stat(name);
      // Converting line ends changes the size, whatever the settings were when git did it.
      const isExact = stats && (!sizes || (sizes[at] === stats.size && stats.size <= MAX_SNAPSHOT_FILE_BYTES));
      if (isPlain && isExact && !stats.isDirectory()) this.#note(name, stats, now);
      else unfit.add(name);
    });
    await this.remove([...unfit]);
  }

  /** An entry is not plain if it is a submodule or a conflict, or if git was told not to look at the file. */
  async #entries(): Promise<{ name: string; id: string; isPlain: boolean }[]> {
    return (await this.#git.fields(['ls-files', '--stage', '-v', '-z'])).map((line) => ({
      // As in "H 100644 <id> 0\t<name>".
      name: line.slice(52),
      id: line.slice(9, 49),
      isPlain: /^H 1[02]\d{4} \w{40} 0\t/.test(line),
    }));
  }

  #note(name: string, stats: Stats, seenAt: number): void {
    this.#modes.set(name, exactMode(stats));
    addFolders(this.folders, name);
    const until = stats.ctimeMs + COARSE_TIME_MS;
    if (until > seenAt) this.#recent.set(name, { signature: signatureOf(stats), until });
  }

  #stat(name: string): Stats | undefined {
    return entryAt(join(this.#root, name));
  }
}
