import { basename } from 'node:path';
import type { CallChanges } from '#shared/changes.ts';
import { endsInTime } from '../../base/timeout.ts';
import { causeOf } from '../files/write.ts';
import type { Origin } from '../store/journal.ts';
import type { Captured } from './capture.ts';
import type { Scanner } from './scanner.ts';
import type { SnapshotStore } from './snapshot-store.ts';

/** How long a command waits for each of its two snapshots. */
const WAIT_SECONDS = 20;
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
 * A new name for a file that is older than the command was moved, or was ignored until now. Unless it came
 * from within the snapshot, a rewind that took it for the command's work would delete the only copy.
 */
function withoutOnlyCopies({ changes, gaps }: Captured): Captured {
  const replaced = new Set(changes.flatMap(({ before }) => before?.hash ?? []));
  const written = new Set(changes.flatMap(({ after }) => after?.hash ?? []));
  const hasVanished = changes.some(({ before, after }) => before && !after && !written.has(before.hash));
  const mayHaveMoved = hasVanished && !changes.some(({ path }) => basename(path) === '.gitignore');
  const cameFromOutside = ({ isOlder, after }: (typeof changes)[number]) =>
    isOlder && !mayHaveMoved && !replaced.has(after!.hash);
  const reason = 'it was ignored, or outside the project, before the command';
  return {
    changes: changes.filter((change) => !cameFromOutside(change)),
    gaps: [...gaps, ...changes.filter(cameFromOutside).map(({ path }) => ({ path, reason }))],
  };
}

/**
 * Finds what each command changes, by a look at the project right before it and right after it.
 * Whatever changes between two commands is taken in by the first look, and is nobody's doing.
 */
export class CommandTracker {
  readonly #store: SnapshotStore;
  readonly #scanner: Scanner;
  readonly #running = new Set<Command>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(scanner: Scanner, store: SnapshotStore) {
    this.#scanner = scanner;
    this.#store = store;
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

  trim(maxBytes: number): Promise<number> {
    return this.#enqueue(() => this.#scanner.trim(maxBytes, () => this.#running.size > 0));
  }

  async close(): Promise<void> {
    await Promise.all([this.#scanner.close(), this.#queue]);
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Brings the mirror up to date, and puts what has changed down to `command`. */
  async #look(command?: Command): Promise<void> {
    try {
      const found = await this.#scanner.look(command?.startedAt);
      if (!command) return;
      const captured = withoutOnlyCopies(found);
      const own = captured.changes.filter(
        ({ path, after }) => !command.written.has(path) || command.written.get(path) !== after?.hash,
      );
      command.changes = command.changes.concat(own);
      command.gaps = command.gaps.concat(captured.gaps);
    } catch (error) {
      for (const running of this.#running) running.missing ??= causeOf(error);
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
