import { existsSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { ChangeGap, SnapshotUsage } from '#shared/changes.ts';
import { messageOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { type FileChange, sameBytes } from '../files/file-change.ts';
import { branchOf } from '../files/git-head.ts';
import { needsWritingInPlace, removeLeftovers, writeChange } from '../files/write.ts';
import { emptyWriteAheadLog } from '../store/database.ts';
import type { Origin } from '../store/journal.ts';
import { type CommandRequest, CommandTracker } from './command-tracker.ts';
import { sizeOf } from './images.ts';
import { RecordedChanges } from './recorded-changes.ts';
import { RestoreHistory } from './restore-history.ts';
import { Restorer } from './restorer.ts';
import { Scanner } from './scanner.ts';
import { SnapshotStore } from './snapshot-store.ts';
import { contentOf, exactMode, PLAIN_FILE_MODE } from './versions.ts';

/** A write is in the journal before it starts, so one that a kill cut short is among the latest. */
const SWEPT_WRITES = 20;

/** Records what file tools and commands change, so that it can be reviewed and taken back. */
export class Checkpoints {
  readonly changes: RecordedChanges;
  readonly restores: RestoreHistory;
  readonly restorer: Restorer;
  readonly #context: WorkspaceContext;
  readonly #store: SnapshotStore;
  readonly #scanner: Scanner;
  readonly #commands: CommandTracker;
  #isWarm = false;
  #swept?: Promise<unknown>;
  #trimming?: Promise<void>;

  constructor(context: WorkspaceContext) {
    this.#context = context;
    this.#store = new SnapshotStore(context);
    this.#scanner = new Scanner(context, this.#store);
    this.#commands = new CommandTracker(context, this.#scanner, this.#store, () => this.#recorded());
    this.changes = new RecordedChanges(this.#store, (callId) => this.#commands.isRunning(callId));
    this.restores = new RestoreHistory(context, this.#store, this.#commands);
    this.restorer = new Restorer(context, this.#store, this.changes, this.restores, this.#commands);
    this.restores.warnOfCutShort();
  }

  /** A chance to get a snapshot ready while the model thinks. */
  turnStarted(): void {
    this.#swept ??= this.#sweep();
    // What background jobs have changed until now belongs to the turn before.
    void this.#commands.catchUp();
    // Only the window gets ready ahead: `lathe run` may be over before it needs a snapshot.
    if (this.#isWarm || !this.#context.capabilities.showsProject) return;
    this.#isWarm = true;
    this.#commands.warmUp();
  }

  /** Keeps both sides of a change, then makes it. Throws, and leaves the file alone, if it no longer holds `before`. */
  async write(change: FileChange, origin: Origin, signal?: AbortSignal): Promise<void> {
    const { path, from, before, after } = change;
    if (!from || sameBytes(before, after)) return this.#write(change, origin, signal);
    await this.#write({ ...change, after: before }, origin, signal);
    // Not stopped halfway: the move and its edit were allowed as one.
    await this.#write({ path, before, after }, origin);
  }

  /** Runs a command that may change files, and records what it changes. */
  track<Result>(request: CommandRequest<Result>): Promise<Result> {
    return this.#commands.track(request);
  }

  /** Runs `save`, the user's own write of one file, so that no running command is blamed for it. */
  asUsers<Result>(path: string, save: () => Promise<Result>): Promise<Result> {
    return this.#commands.apart(save, path);
  }

  /** What would be gone for good if a command destroyed these files or folders, and why. It costs one scan. */
  unrestorable(paths: string[]): Promise<Required<ChangeGap>[]> {
    return this.#scanner.unrestorable(paths);
  }

  async usage(): Promise<SnapshotUsage> {
    return { bytes: await sizeOf(this.#store.folder), cap: this.#store.cap };
  }

  async setCap(bytes: number): Promise<void> {
    this.#store.cap = bytes;
    await this.#trim();
    this.#recorded();
  }

  async clear(): Promise<void> {
    await Promise.all([this.#commands.trim(0), this.#store.images.clear()]);
    this.#store.restores.forgetAll(this.#context.root);
    this.#isWarm = false;
    this.#recorded();
  }

  async forgetChat(chatId: string): Promise<void> {
    // Its jobs have just been stopped, and must not be recorded afterwards.
    await this.#commands.catchUp();
    const needed = this.#store.journal.forgetChat(chatId).union(this.restores.savedHashes());
    emptyWriteAheadLog(this.#context.database);
    await this.#store.images.keepOnly(needed);
  }

  async close(): Promise<void> {
    await this.#commands.close();
    await Promise.all([this.#swept, this.#trimming]);
    if (this.#addedBytes > 0) await this.#trim();
  }

  async #write(change: FileChange, { turnId, callId }: Origin, signal?: AbortSignal): Promise<void> {
    const { images, journal, access } = this.#store;
    const { path, from } = change;
    let retract: (() => void) | undefined;
    const record = async (stats?: Stats) => {
      // A new file's folders are made for it, but a project that was moved must not grow back.
      if (!stats && !existsSync(this.#context.root)) throw new Error("the project's folder is gone");
      const mode = stats ? exactMode(stats) : PLAIN_FILE_MODE;
      const [before, after] = [change.before, change.after].map((bytes) => bytes && contentOf(bytes, mode));
      // Overwritten in place or deleted, the file leaves the saved copy as the only one.
      await Promise.all([images.save(before, !after || (stats && needsWritingInPlace(stats))), images.save(after)]);
      if (from || !after) await access.note([from ?? path]);
      const sides = from
        ? [
            { path: from, before },
            { path, after },
          ]
        : [{ path, before, after }];
      retract = journal.add(sides.map((side) => ({ ...side, turnId, callId, source: 'tool' })));
      journal.noteBranch(turnId, branchOf(this.#context.root));
    };
    await writeChange(change, record, signal).catch((error: unknown) => {
      retract?.();
      throw error;
    });
    this.#recorded();
  }

  get #addedBytes(): number {
    return this.#store.images.addedBytes + this.#scanner.addedBytes;
  }

  #sweep(): Promise<unknown> {
    const rewound = this.restores.cutShort().flatMap(({ files }) => files.map(({ path }) => path));
    const folders = new Set([...this.#store.journal.latestPaths(SWEPT_WRITES), ...rewound].map(dirname));
    return Promise.allSettled([...folders].map(removeLeftovers));
  }

  #recorded(): void {
    this.#context.emit('changes.recorded', undefined);
    if (this.#addedBytes > this.#store.cap / 20) {
      this.#trimming ??= this.#trim().finally(() => (this.#trimming = undefined));
    }
  }

  async #trim(): Promise<void> {
    try {
      const { cap, images } = this.#store;
      await images.trim(cap - (await this.#commands.trim(cap / 2)), this.restores.savedHashes());
    } catch (error) {
      this.#context.warn(`Old snapshots could not be removed: ${messageOf(error)}`);
    }
  }
}
