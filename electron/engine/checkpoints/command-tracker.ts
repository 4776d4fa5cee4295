import type { CallChanges, FileChangeSummary } from '#shared/changes.ts';
import { ellipsize } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { logFailure } from '../../base/log.ts';
import { isInside } from '../../base/paths.ts';
import { endsInTime, withTimeout } from '../../base/timeout.ts';
import { branchOf } from '../files/git-head.ts';
import { causeOf } from '../files/write.ts';
import type { CommandRecord, Entry, Origin } from '../store/journal.ts';
import { attribute, type Change, movesMade, withoutKnown } from './attribution.ts';
import type { Captured } from './capture.ts';
import type { Claims } from './claims.ts';
import { filesAsInGit, headOf } from './commits.ts';
import { countWrites } from './count-writes.ts';
import type { Scanner } from './scanner.ts';
import type { SnapshotStore } from './snapshot-store.ts';

/** File times come from a clock that lags by up to one tick. */
const CLOCK_TICK_MS = 10;
/** How long closing waits for the look at what the last commands did. */
const CLOSING_MS = 5000;
const TRY_AGAIN = 'What it deletes could not be restored. If you run it again, it is judged on those terms.';
const INTERRUPTED = 'Lathe was closed while the command ran';

export interface CommandRequest<Result> {
  callId: string;
  /** The chat's latest turn, which moves on while a background job runs. */
  turnId(): string;
  text: string;
  claims: Claims;
  /** It only waits for a background job, and shows that job's changes. */
  awaitsJob?: boolean;
  run(): Promise<Result>;
  /** The end of the command, if it goes on in the background after `run`. */
  jobOf?(result: Result): Promise<unknown> | undefined;
  /** Told once, when `run` has returned. */
  onChanges(changes: CallChanges): void;
  signal?: AbortSignal;
}

interface Command {
  request: Pick<CommandRequest<unknown>, 'callId' | 'turnId' | 'text' | 'claims' | 'awaitsJob'>;
  origin: Origin;
  /** The turn that its next changes are filed under. */
  turnId: string;
  startedAt: number;
  isInBackground: boolean;
  head?: Awaited<ReturnType<typeof headOf>>;
  files: Map<string, FileChangeSummary>;
  gaps: Map<string, Captured['gaps'][number]>;
  missing?: string;
}

/**
 * Finds what commands change, by a look at the project whenever one starts or ends. What changes while none runs
 * is nobody's doing. What changes while one runs is its work if its text says so, and is otherwise uncertain.
 */
export class CommandTracker {
  readonly #context: WorkspaceContext;
  readonly #store: SnapshotStore;
  readonly #scanner: Scanner;
  readonly #onRecorded: () => void;
  readonly #running = new Set<Command>();
  #queue: Promise<unknown> = Promise.resolve();
  /** When the previous look ended, and where the journal stood when it started. */
  #lastLook = { at: 0, position: 0 };

  constructor(context: WorkspaceContext, scanner: Scanner, store: SnapshotStore, onRecorded: () => void) {
    this.#context = context;
    this.#scanner = scanner;
    this.#store = store;
    this.#onRecorded = onRecorded;
  }

  /** Takes the slow first snapshot ahead of need. If it fails, the first command finds that out again. */
  warmUp(): void {
    this.#enqueue(() => this.#look()).catch(logFailure('Taking the first snapshot'));
  }

  isRunning(callId: string): boolean {
    return this.#running.values().some(({ origin }) => origin.callId === callId);
  }

  /** Records what running commands have changed so far. */
  async catchUp(): Promise<void> {
    if (this.#running.size > 0) await this.#enqueue(() => this.#look()).catch(logFailure('Taking a snapshot'));
  }

  /** Keeps what `work` changes from being put down to a running command. `only` is the one file that it writes. */
  async apart<Result>(work: () => Promise<Result>, only?: string): Promise<Result> {
    if (this.#running.size === 0) return work();
    await this.catchUp();
    const look = () => this.#look(only ? [...this.#running] : [], only).catch(logFailure('Taking a snapshot'));
    return this.#enqueue(() => work().finally(look));
  }

  async track<Result>(request: CommandRequest<Result>): Promise<Result> {
    const { callId, signal } = request;
    const turnId = request.turnId();
    const origin = { turnId, callId };
    const command: Command = {
      request,
      origin,
      turnId,
      startedAt: 0,
      isInBackground: false,
      files: new Map(),
      gaps: new Map(),
    };
    await withTimeout(
      this.#enqueue(() => this.#start(command, signal)),
      { signal },
    );

    let job: Promise<unknown> | undefined;
    const stopCounting = countWrites(request.claims);
    const end = () => {
      stopCounting();
      return this.#enqueue(() => this.#update(command, 'ended'));
    };
    try {
      const result = await request.run();
      job = request.jobOf?.(result);
      return result;
    } finally {
      await (job ? this.#enqueue(() => this.#update(command, 'goes-on')) : end());
      job?.then(end).catch(logFailure('Recording a job'));
      const { files, missing } = command;
      request.onChanges(missing ? { files: [], missing } : { files: [...files.values()] });
    }
  }

  trim(maxBytes: number): Promise<number> {
    return this.#enqueue(() => this.#scanner.trim(maxBytes, () => this.#running.size > 0));
  }

  async close(): Promise<void> {
    if (this.#running.size > 0) await endsInTime(this.#queue, { ms: CLOSING_MS });
    await Promise.all([this.#scanner.close(), this.#queue]);
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    // Changes are filed under the turn in which the look was asked for, however long it waits.
    const turns = [...this.#running].map((command) => ({ command, turnId: command.request.turnId() }));
    const result = this.#queue.then(() => {
      for (const { command, turnId } of turns) command.turnId = turnId || command.turnId;
      return work();
    });
    this.#queue = Promise.allSettled([result]);
    return result;
  }

  async #start(command: Command, signal?: AbortSignal): Promise<void> {
    const { journal, root } = this.#store;
    const wasPaused = this.#scanner.isPaused;
    try {
      journal.noteBranch(command.turnId, branchOf(root));
      [command.head] = await Promise.all([headOf(this.#context), this.#look()]);
      if (signal?.aborted) return;
      journal.setGaps(command.origin, [{ reason: INTERRUPTED }]);
      command.startedAt = Date.now();
      this.#running.add(command);
    } catch (error) {
      command.missing = causeOf(error);
      // It was allowed on the word that what it deletes can be restored.
      if (this.#scanner.isPaused && !wasPaused && command.request.claims.removes.size > 0)
        throw new Error(`The command was not run, since its snapshot failed: ${command.missing}. ${TRY_AGAIN}`);
    }
  }

  async #update(command: Command, state: 'goes-on' | 'ended'): Promise<void> {
    const fail = (error: unknown) => void (command.missing ??= causeOf(error));
    const [head] = await Promise.all([headOf(this.#context), this.#running.has(command) && this.#look().catch(fail)]);
    if (state === 'ended') this.#running.delete(command);
    const { origin, request, missing, head: earlier } = command;
    try {
      // A switch of branches moves HEAD too. Over a background job's long life, the user may well commit.
      const mayCommit = request.claims.commits || (head?.branch === earlier?.branch && !command.isInBackground);
      const hasMoved = head && head.commit !== earlier?.commit && mayCommit;
      const moved = hasMoved ? { branch: head.branch, from: earlier?.commit, to: head.commit } : undefined;
      if (moved || !command.isInBackground) this.#store.journal.setCommand(this.#recordOf(command, origin, moved));
      if (!this.#running.has(command))
        this.#store.journal.setGaps(origin, missing ? [{ reason: missing }] : [...command.gaps.values()]);
    } catch (error) {
      fail(error);
    }
    command.isInBackground = true;
    this.#onRecorded();
  }

  #recordOf({ request }: Command, origin: Origin, head?: CommandRecord['head']): CommandRecord {
    const { root } = this.#store;
    const moves = movesMade(request.claims).filter(({ from, to }) => isInside(root, from) && isInside(root, to));
    return { ...origin, text: ellipsize(request.text, 200), moves, head };
  }

  /** Brings the snapshot up to date, and records what has changed under `commands`, but for the file `except`. */
  async #look(commands = [...this.#running], except?: string): Promise<void> {
    const { journal } = this.#store;
    const previous = this.#lastLook;
    try {
      const position = journal.position();
      const found = await this.#scanner.look(commands.length > 0 ? previous.at - CLOCK_TICK_MS : undefined);
      this.#lastLook = { at: Date.now(), position };
      if (commands.length === 0) return;
      for (const { gaps } of commands) for (const gap of found.gaps) gaps.set(gap.path, gap);
      const entries = await this.#attribute(
        withoutKnown(found.changes, journal.certainSince(previous.position)).filter(({ path }) => path !== except),
        commands,
      );
      journal.resolveDoubts(
        previous.position,
        entries.filter(({ doubt }) => !doubt),
      );
      journal.add(entries);
      for (const command of commands.filter(({ isInBackground }) => isInBackground)) {
        const origin = { ...command.origin, turnId: command.turnId };
        // A later turn's preview needs the job's text too.
        if (origin.turnId !== command.origin.turnId)
          journal.setCommand({ ...this.#recordOf(command, origin), moves: [] });
      }
      if (entries.length > 0) this.#onRecorded();
    } catch (error) {
      // Without an unbroken series of looks, nothing more can be said of these commands.
      const missing = causeOf(error);
      const stopped = [...this.#running];
      this.#running.clear();
      for (const command of stopped) command.missing ??= missing;
      for (const { origin } of stopped) journal.setGaps(origin, [{ reason: missing }]);
      throw error;
    }
  }

  async #attribute(changes: Change[], commands: Command[]): Promise<Entry[]> {
    const checksOut = changes.length > 0 && commands.some(({ request }) => request.claims.checksOut);
    const asInGit = checksOut ? await filesAsInGit(this.#context, this.#store.images, changes) : new Set<string>();
    const entries: Entry[] = [];
    for (const { change, command, doubt } of await attribute(changes, commands, asInGit)) {
      const { path, before, after, summary } = change;
      entries.push({ ...command.origin, turnId: command.turnId, source: 'command', path, before, after, doubt });
      command.files.set(path, doubt === 'uncertain' ? { ...summary, isUncertain: true } : summary);
    }
    return entries;
  }
}
