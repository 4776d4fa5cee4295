import { join } from 'node:path';
import type { CallChanges } from '#shared/changes.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { endsInTime } from '../../base/timeout.ts';
import { causeOf } from '../files/write.ts';
import type { Origin } from '../store/journal.ts';
import { capture, type Captured } from './capture.ts';
import { sizeOf } from './images.ts';
import { Mirror } from './mirror.ts';
import { OverBudget, PrivateGit } from './private-git.ts';
import type { SnapshotStore } from './snapshot-store.ts';

/** How long a command waits for each of its two snapshots. */
const WAIT_SECONDS = 20;
const OVER_BUDGET_PAUSE_MS = 10 * 60_000;
/** File times come from a clock that lags by up to one tick. */
const CLOCK_TICK_MS = 10;
const INTERRUPTED = 'Lathe was closed while the command ran';

interface Command extends Origin, Captured {
  startedAt: number;
  /** What file tools of other chats wrote meanwhile: hashes by path, and none for a deletion. */
  written: Map<string, string | undefined>;
  missing?: string;
}

/**
 * Finds what each command changes, by a look at the project right before it and right after it.
 * Whatever changes between two commands is taken in by the first look, and is nobody's doing.
 */
export class CommandTracker {
  readonly #root: string;
  readonly #store: SnapshotStore;
  readonly #folder: string;
  readonly #git: PrivateGit;
  readonly #mirror: Mirror;
  readonly #running = new Set<Command>();
  #queue: Promise<unknown> = Promise.resolve();
  #overBudget?: { error: Error; until: number; cap: number };

  constructor(context: WorkspaceContext, store: SnapshotStore) {
    this.#root = context.root;
    this.#store = store;
    this.#folder = join(store.folder, 'git');
    this.#git = new PrivateGit(context, this.#folder);
    this.#mirror = new Mirror(this.#git, context.root);
  }

  /** Takes the slow first snapshot ahead of need. If it fails, the first command finds that out again. */
  warmUp(): void {
    this.#enqueue(() => this.#look([...this.#running].at(-1))).catch(() => {});
  }

  isRunning(callId: string): boolean {
    return this.#running.values().some((command) => command.callId === callId);
  }

  noteWrite(path: string, hash?: string): void {
    for (const command of this.#running) command.written.set(path, hash);
  }

  async track<Result>(
    { turnId, callId }: Origin,
    run: () => Promise<Result>,
    onChanges: (changes: CallChanges) => void,
    signal?: AbortSignal,
  ): Promise<Result> {
    const command: Command = { turnId, callId, startedAt: 0, written: new Map(), changes: [], gaps: [] };
    const fail = (error: unknown) => void (command.missing ??= causeOf(error));

    const before = this.#enqueue(async () => {
      await this.#look([...this.#running].at(-1));
      if (command.missing) return;
      this.#store.journal.setGaps(command, [{ reason: INTERRUPTED }]);
      command.startedAt = Date.now() - CLOCK_TICK_MS;
      this.#running.add(command);
    }).catch(fail);
    if (!(await endsInTime(before, { ms: WAIT_SECONDS * 1000, signal })))
      command.missing = `the snapshot took more than ${WAIT_SECONDS} seconds`;
    if (!this.#running.has(command)) signal?.throwIfAborted();

    try {
      return await run();
    } finally {
      const look = () => this.#look(command).finally(() => this.#running.delete(command));
      const after = this.#running.has(command) ? this.#enqueue(look).catch(fail) : Promise.resolve();
      if (!(await endsInTime(after, { ms: WAIT_SECONDS * 1000 })))
        command.missing = `the snapshot took more than ${WAIT_SECONDS} seconds`;
      onChanges(this.#record(command));
    }
  }

  /** Starts afresh if the git directory has outgrown `maxBytes`, and returns its size. The journal needs none of it. */
  trim(maxBytes: number): Promise<number> {
    return this.#enqueue(async () => {
      this.#mirror.addedBytes = 0;
      const bytes = await sizeOf(this.#folder);
      if (bytes <= maxBytes || this.#running.size > 0) return bytes;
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

  /** Brings the mirror up to date, and puts what has changed down to `command`. */
  async #look(command?: Command): Promise<void> {
    const { cap, images } = this.#store;
    if (this.#overBudget?.cap === cap && Date.now() < this.#overBudget.until) throw this.#overBudget.error;
    try {
      const differences = await this.#mirror.scan(command !== undefined);
      const [captured, absorbed] = await Promise.allSettled([
        command && capture({ root: this.#root, git: this.#git, images }, differences, command.startedAt),
        this.#mirror.absorb(differences, cap / 4),
      ]);
      if (absorbed.status === 'rejected') throw absorbed.reason;
      if (captured.status === 'rejected') throw captured.reason;
      if (!command || !captured.value) return;
      const own = captured.value.changes.filter(
        ({ path, after }) => !command.written.has(path) || command.written.get(path) !== after?.hash,
      );
      command.changes = command.changes.concat(own);
      command.gaps = command.gaps.concat(captured.value.gaps);
    } catch (error) {
      for (const running of this.#running) running.missing ??= causeOf(error);
      if (error instanceof OverBudget) this.#overBudget = { error, cap, until: Date.now() + OVER_BUDGET_PAUSE_MS };
      // Nothing of a mirror that has failed is trusted again.
      else if (!this.#git.isStopped) await this.#git.erase();
      throw error;
    }
  }

  #record(command: Command): CallChanges {
    const { journal } = this.#store;
    const { turnId, callId, changes, missing } = command;
    try {
      if (!missing) journal.add(changes.map((change) => ({ ...change, turnId, callId, source: 'command' })));
      journal.setGaps(command, missing ? [{ reason: missing }] : command.gaps);
    } catch (error) {
      return { files: [], missing: causeOf(error) };
    }
    const files = new Map(changes.map(({ path, summary }) => [path, summary]));
    return missing ? { files: [], missing } : { files: [...files.values()] };
  }
}
