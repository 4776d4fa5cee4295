import { accessSync, constants, lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { countOf, formatBytes } from '#shared/text.ts';
import { logFailure } from '../../base/log.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { statIfExists } from '../files/read.ts';
import { OverBudget, type PrivateGit } from './private-git.ts';
import { type Content, isDiverted, readContent } from './versions.ts';

export const MAX_SNAPSHOT_FILE_BYTES = 10 * 2 ** 20;
const MAX_FILES = 200_000;
/** From this many files on, they go into one pack instead of a file each. */
const PACK_FROM = 200;
/** Git rewrites its whole index for any change, so a few changed files are held in memory instead. */
const MAX_HELD_FILES = 16;
const MAX_HELD_BYTES = 2 ** 19;
/** Git does not look into a nested repository, unless its index already has an entry in that folder. */
const MARKER = '.lathe-nested';
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
const NO_BLOB = '0'.repeat(40);

/** A path that may have changed since the last look. */
export interface Difference {
  name: string;
  /** What the index holds, if anything. */
  old?: { id: string; mode: number };
  /** What the last look found, where that is newer than the index. */
  held?: { content?: Content };
  /** What the disk holds, if that is a file or a link. */
  stats?: Stats;
  /** Why one side is not in the snapshot. */
  skipped?: string;
}

function whySkipped(path: string, stats: Stats): string | undefined {
  if (stats.isSymbolicLink()) return undefined;
  if (stats.size > MAX_SNAPSHOT_FILE_BYTES) return `it is larger than ${formatBytes(MAX_SNAPSHOT_FILE_BYTES)}`;
  try {
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    ignoreSystemError(error);
    return 'it could not be read';
  }
}

/** The project's files as they were at the last look: a git index, and a few files that are newer than it. */
export class Mirror {
  /** Roughly what has been stored since this was last set to 0. */
  addedBytes = 0;
  readonly #git: PrivateGit;
  readonly #root: string;
  /** The files that are left out, so that a change to one can at least be named. */
  #skipped = new Map<string, { signature: string; reason: string }>();
  #held = new Map<string, { content?: Content }>();

  constructor(git: PrivateGit, root: string) {
    this.#git = git;
    this.#root = root;
  }

  /** What has changed since `absorb`. With `continues`, there must be an earlier state to compare with. */
  async scan(continues: boolean): Promise<Difference[]> {
    const hadIndex = this.#git.prepare();
    if (!hadIndex && continues) throw new Error('the snapshots were cleared meanwhile');
    if (!hadIndex) {
      this.#held.clear();
      await this.#git.run(['read-tree', '--empty']);
    }
    const [changed, added] = await Promise.all([this.#changed(), this.#added()]);
    if (added.length > MAX_FILES) throw new OverBudget(`the project has more than ${countOf(MAX_FILES, 'file')}`);

    const listed = [...changed, ...added];
    const differences: Difference[] = [];
    const skipped = new Map<string, { signature: string; reason: string }>();
    for (const [at, { name, old, isGone }] of [...listed, ...this.#heldBesides(listed)].entries()) {
      if (at % 500 === 499) await setImmediate();
      const path = join(this.#root, name);
      const found = isGone ? undefined : statIfExists(path, lstatSync);
      const stats = found?.isFile() || found?.isSymbolicLink() ? found : undefined;
      const reason = stats && whySkipped(path, stats);
      const earlier = this.#skipped.get(name);
      const signature = `${stats?.size} ${stats?.ctimeMs}`;
      if (reason) skipped.set(name, { signature, reason });
      if (reason && earlier?.signature === signature && !old) continue;
      const held = this.#held.get(name);
      if (old || held || stats)
        differences.push({ name, old, held, stats: reason ? undefined : stats, skipped: reason ?? earlier?.reason });
    }
    for (const [name, { reason }] of this.#skipped) {
      if (!skipped.has(name) && !statIfExists(join(this.#root, name), lstatSync)) {
        differences.push({ name, skipped: reason });
      }
    }
    this.#skipped = skipped;
    return differences;
  }

  async absorb(differences: Difference[], maxBytes: number): Promise<void> {
    const present = differences.filter(({ stats }) => stats);
    const bytes = present.reduce((sum, { stats }) => sum + stats!.size, 0);
    if (bytes > maxBytes) {
      throw new OverBudget(`the project's files take ${formatBytes(bytes)}, too much for the disk cap in Settings`);
    }
    const isFew = differences.length <= MAX_HELD_FILES && bytes <= MAX_HELD_BYTES;
    if (isFew && !differences.some(({ skipped }) => skipped) && (await this.#hold(differences))) return;
    this.#held.clear();
    await this.#setEntries(
      differences.flatMap(({ name, old, stats }) => (old && !stats ? `0 ${NO_BLOB}\t${name}` : [])),
    );
    if (present.length === 0) return;
    const packing = present.length >= PACK_FROM ? ['-c', 'core.bigFileThreshold=1'] : [];
    const names = present.map(({ name }) => `${name}\0`).join('');
    await this.#git.run([...packing, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], names);
    this.addedBytes += bytes;
  }

  /** False if one of the files cannot be read just now. */
  async #hold(differences: Difference[]): Promise<boolean> {
    const read = async ({ name, stats }: Difference) =>
      [name, { content: stats && (await readContent(join(this.#root, name))) }] as const;
    const held = await Promise.all(differences.map(read)).catch(logFailure('Reading changed files for a snapshot'));
    if (held) this.#held = new Map(held);
    return held !== undefined;
  }

  /** Git does not list a held file that is again as the index has it, or is gone again. */
  #heldBesides(listed: Difference[]): (Difference & { isGone?: boolean })[] {
    const names = new Set(this.#held.keys());
    for (const { name } of listed) names.delete(name);
    return [...names].map((name) => ({ name, isGone: isDiverted(join(this.#root, name)) }));
  }

  async #changed(): Promise<(Difference & { isGone?: boolean })[]> {
    const fields = await this.#git.fields(['diff-files', '--raw', '-z', '--no-abbrev', '--no-renames']);
    const changed = [];
    for (let at = 0; at < fields.length; at += 2) {
      const [mode = '', , id = '', , status] = fields[at]!.slice(1).split(' ');
      const name = fields[at + 1]!;
      if (!name.endsWith(MARKER)) changed.push({ name, old: { id, mode: parseInt(mode, 8) }, isGone: status === 'D' });
    }
    return changed;
  }

  async #added(marked = new Set<string>()): Promise<(Difference & { isGone?: boolean })[]> {
    const names = await this.#git.fields(['ls-files', '--others', '--exclude-standard', '-z']);
    const nested = names.filter((name) => name.endsWith('/') && !marked.has(name));
    if (nested.length === 0) return names.flatMap((name) => (name.endsWith('/') ? [] : { name }));
    await this.#setEntries(nested.map((folder) => `100644 ${EMPTY_BLOB}\t${folder}${MARKER}`));
    return this.#added(new Set([...marked, ...nested]));
  }

  async #setEntries(entries: string[]): Promise<void> {
    if (entries.length > 0) await this.#git.run(['update-index', '-z', '--index-info'], `${entries.join('\0')}\0`);
  }
}
