import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ChangeGap } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath, entryAt, isInside } from '../../base/paths.ts';
import { causeOf } from '../files/write.ts';
import { capture, type Captured } from './capture.ts';
import { isUnder } from './coverage.ts';
import { sizeOf } from './images.ts';
import { Mirror, type Scan } from './mirror.ts';
import { OverBudget, PrivateGit } from './private-git.ts';
import { SHARED_MODES } from './saved-access.ts';
import type { SnapshotStore } from './snapshot-store.ts';

const OVER_BUDGET_PAUSE_MS = 10 * 60_000;
/** The parts of the disk cap that one look may take in, and that one command's changes may take. */
const LOOK_SHARE = 1 / 8;
const COMMAND_SHARE = 1 / 2;

/** Finds what has changed in the project from one look to the next, whoever changed it. Calls take turns. */
export class Scanner {
  readonly #context: WorkspaceContext;
  readonly #root: string;
  readonly #store: SnapshotStore;
  readonly #folder: string;
  readonly #git: PrivateGit;
  readonly #mirror: Mirror;
  readonly #warned = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #overBudget?: { error: Error; until: number };

  constructor(context: WorkspaceContext, store: SnapshotStore) {
    this.#context = context;
    this.#root = context.root;
    this.#store = store;
    this.#folder = join(store.folder, 'git');
    this.#git = new PrivateGit(context, this.#folder);
    this.#mirror = new Mirror(this.#git, context);
  }

  /**
   * Brings the snapshot up to date. With `since`, the time at which a command started, it also saves both sides of
   * all that differs from the previous look, and throws if there was none.
   */
  look(since?: number): Promise<Captured> {
    return this.#enqueue(async () => {
      const { cap, images } = this.#store;
      try {
        const scan = await this.#scan(since !== undefined);
        const place = { root: this.#root, git: this.#git, images, maxBytes: cap * COMMAND_SHARE };
        const [captured, absorbed] = await Promise.allSettled([
          since === undefined ? { changes: [], gaps: [] } : capture(place, scan.differences, since),
          this.#mirror.absorb(scan),
        ]);
        await this.#store.folderModes.note(this.#mirror.folders(scan));
        await this.#store.access.note(SHARED_MODES.flatMap((isWanted) => this.#mirror.filesWith(isWanted, scan)));
        // What was captured holds even so. The next look starts afresh.
        if (absorbed.status === 'rejected') await this.#discard(absorbed.reason);
        if (absorbed.status === 'rejected' && since === undefined) throw absorbed.reason;
        if (captured.status === 'rejected') throw captured.reason;
        const leftOut = Array.from(scan.leftOut, ([name, { reason }]) => ({ path: join(this.#root, name), reason }));
        this.#warnOfGaps([...leftOut, ...captured.value.gaps]);
        return captured.value;
      } catch (error) {
        await this.#discard(error);
        this.#warn(`What commands change cannot be rewound: ${causeOf(error)}.`);
        throw error;
      }
    });
  }

  /** What would be gone for good if these files or folders were destroyed. What a tool makes again is not counted. */
  async unrestorable(paths: string[]): Promise<Required<ChangeGap>[]> {
    const existing = paths.filter((path) => entryAt(path));
    const { inside = [], outside = [] } = Object.groupBy(existing, (path) =>
      isInside(this.#root, path) ? 'inside' : 'outside',
    );
    const names = inside.map((path) => displayPath(this.#root, path));
    const lost = outside.map((path) => ({ path, reason: 'it is outside the project' }));
    if (names.length === 0) return lost;
    return this.#enqueue(async () => {
      try {
        // Nothing is absorbed, since a running command's changes would go unrecorded.
        const scan = await this.#scan(false);
        return [...lost, ...names.flatMap((name) => this.#lostUnder(name, scan))];
      } catch (error) {
        await this.#discard(error);
        return [...lost, ...names.map((path) => ({ path, reason: `there is no snapshot, as ${causeOf(error)}` }))];
      }
    });
  }

  /**
   * Starts afresh if the git directory has outgrown `maxBytes`, unless a running command still needs it, and returns
   * its size. The journal needs none of it.
   */
  trim(maxBytes: number, isNeeded: () => boolean): Promise<number> {
    return this.#enqueue(async () => {
      this.#mirror.addedBytes = 0;
      const bytes = await sizeOf(this.#folder);
      if (bytes <= maxBytes || isNeeded()) return bytes;
      await this.#git.erase();
      return 0;
    });
  }

  /** A look has run out of time, so none is tried for a while, and nothing counts as restorable. */
  get isPaused(): boolean {
    return Date.now() < (this.#overBudget?.until ?? 0);
  }

  get addedBytes(): number {
    return this.#mirror.addedBytes;
  }

  async close(): Promise<void> {
    this.#git.stop();
    await this.#queue;
    this.#git.handOver();
  }

  #scan(continues: boolean): Promise<Scan> {
    if (this.#overBudget && this.isPaused) throw this.#overBudget.error;
    return this.#mirror.scan(continues, this.#store.cap * LOOK_SHARE);
  }

  /** Nothing of a mirror that has failed is trusted again. */
  async #discard(error: unknown): Promise<void> {
    if (this.#git.isStopped || error === this.#overBudget?.error) return;
    if (error instanceof OverBudget) this.#overBudget = { error, until: Date.now() + OVER_BUDGET_PAUSE_MS };
    await this.#git.erase();
  }

  #lostUnder(name: string, scan: Scan): Required<ChangeGap>[] {
    const { leftOut, differences } = scan;
    const reason = "snapshots leave out git's own files";
    if (name.split('/').includes('.git')) return [{ path: name, reason }];
    const isSaved = this.#mirror.has(name) || differences.some((one) => one.name === name && one.stats);
    const lost = [...leftOut].flatMap(([other, why]) => {
      if (isUnder(name, other)) return { path: other, reason: why.reason };
      return isUnder(other, name) && !isSaved ? { path: name, reason: `it is in ${other}, and ${why.reason}` } : [];
    });

    const folders = new Set([name, ...this.#mirror.folders(scan)].filter((folder) => isUnder(name, folder)));
    const histories = [...folders].map((folder) => posix.join(folder, '.git'));
    return [
      ...lost,
      ...histories.filter((path) => existsSync(join(this.#root, path))).map((path) => ({ path, reason })),
    ];
  }

  #warnOfGaps(gaps: Captured['gaps']): void {
    const fresh = new Map(gaps.filter(({ path }) => !this.#warned.has(path)).map((gap) => [gap.path, gap]));
    for (const path of fresh.keys()) this.#warned.add(path);
    for (const [reason, [first, ...more]] of Map.groupBy(fresh.values(), (gap) => gap.reason)) {
      const others = more.length > 0 ? ` and ${countOf(more.length, 'other')}` : '';
      this.#warn(`Snapshots leave out ${displayPath(this.#root, first!.path)}${others}: ${reason}.`);
    }
  }

  /** The window names all this under each call and in the preview. */
  #warn(message: string): void {
    if (this.#context.capabilities.showsProject || this.#git.isStopped || this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#context.warn(message);
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
