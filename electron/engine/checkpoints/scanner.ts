import { join } from 'node:path';
import type { ChangeGap } from '#shared/changes.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import { statIfExists } from '../files/read.ts';
import { capture, type Captured } from './capture.ts';
import { sizeOf } from './images.ts';
import { Mirror } from './mirror.ts';
import { OverBudget, PrivateGit } from './private-git.ts';
import type { SnapshotStore } from './snapshot-store.ts';

const OVER_BUDGET_PAUSE_MS = 10 * 60_000;

/** Finds what has changed in the project from one look to the next, whoever changed it. Calls take turns. */
export class Scanner {
  readonly #root: string;
  readonly #store: SnapshotStore;
  readonly #folder: string;
  readonly #git: PrivateGit;
  readonly #mirror: Mirror;
  #queue: Promise<unknown> = Promise.resolve();
  #overBudget?: { error: Error; until: number; cap: number };

  constructor(context: WorkspaceContext, store: SnapshotStore) {
    this.#root = context.root;
    this.#store = store;
    this.#folder = join(store.folder, 'git');
    this.#git = new PrivateGit(context, this.#folder);
    this.#mirror = new Mirror(this.#git, context.root);
  }

  /**
   * Brings the snapshot up to date. With `since`, the time at which a command started, it also saves both sides of
   * all that differs from the previous look, and throws if there was none.
   */
  look(since?: number): Promise<Captured> {
    return this.#enqueue(async () => {
      const { cap, images } = this.#store;
      if (this.#overBudget?.cap === cap && Date.now() < this.#overBudget.until) throw this.#overBudget.error;
      try {
        const differences = await this.#mirror.scan(since !== undefined);
        const [captured, absorbed] = await Promise.allSettled([
          since === undefined ? undefined : capture({ root: this.#root, git: this.#git, images }, differences, since),
          this.#mirror.absorb(differences, cap / 4),
        ]);
        if (absorbed.status === 'rejected') throw absorbed.reason;
        if (captured.status === 'rejected') throw captured.reason;
        return captured.value ?? { changes: [], gaps: [] };
      } catch (error) {
        if (error instanceof OverBudget) this.#overBudget = { error, cap, until: Date.now() + OVER_BUDGET_PAUSE_MS };
        // Nothing of a mirror that has failed is trusted again.
        else if (!this.#git.isStopped) await this.#git.erase();
        throw error;
      }
    });
  }

  /** What would be gone for good if these files or folders were destroyed. */
  unrestorable(paths: string[]): Promise<Required<ChangeGap>[]> {
    const outside = paths.filter((path) => !isInside(this.#root, path) && statIfExists(path));
    return Promise.resolve(
      outside.map((path) => ({ path: displayPath(this.#root, path), reason: 'it is outside the project' })),
    );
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

  get addedBytes(): number {
    return this.#mirror.addedBytes;
  }

  async close(): Promise<void> {
    this.#git.stop();
    await this.#queue;
    this.#git.handOver();
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
