import { randomUUID } from 'node:crypto';
import type { ChatItem, Prompt, UserItem } from '#shared/chat.ts';
import type { TurnOutcome } from '#shared/run-events.ts';
import { messageOf } from '#shared/text.ts';
import { logError, logFailure } from '../../base/log.ts';
import type { Approvals } from '../agent/calls/approvals.ts';
import { compact } from '../agent/compaction.ts';
import { runUntilAccepted } from '../agent/hooks/turn-hooks.ts';
import { modelOf } from '../agent/loop.ts';
import type { AgentServices } from '../agent/services.ts';
import { newItem, type Transcript } from '../agent/transcript.ts';
import type { Turn } from '../agent/turn.ts';
import { closeUnfinished, endsMidTurn } from '../agent/unfinished.ts';
import type { ChatSettings } from '../store/chat-store.ts';
import type { Unlock } from '../store/locks.ts';
import { chatMarkdown } from './chat-markdown.ts';
import type { ChatState } from './chat-state.ts';
import { instruct, turnOf } from './open-turn.ts';

const MAX_QUEUED = 20;
const IN_USE = 'Another Lathe process is working in this chat. Wait for it to finish, or start a new chat.';

/** Takes the chat for this process; nothing if another one has it. */
export type Lock = () => Unlock | undefined;

export type ChatChoices = Partial<Pick<ChatSettings, 'mode' | 'model'>>;

/** Starts and stops a chat's turns, one at a time. */
export class Chat {
  readonly state: ChatState;
  readonly #services: AgentServices;
  readonly #lock: Lock;
  readonly #news: string[] = [];
  /** `resumes` is set by a message that is sent while the turn is stopping. */
  #running?: { turn: Turn; controller: AbortController; resumes?: boolean; isCompacting?: boolean };
  #outcome = Promise.resolve<TurnOutcome>('done');

  constructor(state: ChatState, services: AgentServices, lock: Lock) {
    this.state = state;
    this.#services = services;
    this.#lock = lock;
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** How the running turn ends, or how the last one did. */
  get outcome(): Promise<TurnOutcome> {
    return this.#outcome;
  }

  /** Absent while the chat follows the configured default. */
  get model(): ChatSettings['model'] {
    return this.state.settings.model;
  }

  get approvals(): Approvals {
    return this.state.approvals;
  }

  turns(): UserItem[] {
    return this.state.items.userItems();
  }

  /** Publishes the chat, having closed whatever a crash left open. */
  open(): void {
    this.state.publishSnapshot();
    if (!this.isBusy && this.state.endsMidTurn()) this.#whileIdle(() => {});
  }

  loadEarlier(beforeItemId: string, untilItemId?: string): void {
    this.state.publishEarlier(beforeItemId, untilItemId);
  }

  toMarkdown(title: string): string {
    return chatMarkdown(title, this.state.items.all());
  }

  configure({ mode, model }: ChatChoices): void {
    if (mode) this.state.set('mode', mode);
    if (model) this.state.set('model', model);
    if (mode) this.approvals.dropSettled().catch(logFailure('Judging open questions in a new mode'));
  }

  /** During a turn, the message waits for the model's next step. `choices` are made only if the message is taken. */
  send(prompt: Prompt, choices: ChatChoices = {}): void {
    if (!prompt.text.trim() && prompt.images.length + prompt.attachments.length === 0)
      throw new Error('The message is empty.');
    const enqueue = () => {
      const { queue } = this.state.settings;
      if (queue.length >= MAX_QUEUED) throw new Error(`No more than ${MAX_QUEUED} messages can wait in the queue.`);
      this.configure(choices);
      this.state.set('queue', [...queue, { ...prompt, id: randomUUID() }]);
    };
    if (!this.#running) return this.#start(runUntilAccepted, enqueue);
    enqueue();
    this.#running.resumes = this.#running.controller.signal.aborted;
  }

  editQueued(id: string, text?: string): void {
    if (!this.isBusy) this.state.reloadSettings();
    const { queue } = this.state.settings;
    if (!queue.some((queued) => queued.id === id)) throw new Error('That message has been sent already.');
    const edited = queue.flatMap((queued) => (queued.id !== id ? [queued] : text?.trim() ? [{ ...queued, text }] : []));
    this.state.set('queue', edited);
  }

  /** Unlike Stop, this leaves the chat's background jobs running. */
  sendQueued(): void {
    if (!this.isBusy) this.state.reloadSettings();
    if (this.state.settings.queue.length === 0) throw new Error('No message is waiting in the queue.');
    if (!this.#running) return this.#start(runUntilAccepted);
    this.#running.resumes = true;
    this.#running.controller.abort();
  }

  retry(): void {
    const { items } = this.state.items.page(20);
    const ending = items.at(-1);
    if (ending?.kind === 'notice' && ending.ofCompaction) return this.compact();
    const last = items.findLast(({ kind }) => kind !== 'notice' && kind !== 'epoch');
    if (!last && this.state.settings.queue.length === 0) throw new Error('There is nothing to try again.');
    this.#start(runUntilAccepted, () => {
      // A history that ends with the model's own words is refused by some providers.
      if (last?.kind === 'assistant' && this.state.settings.queue.length === 0) this.#news.push('Go on.');
    });
  }

  compact(): void {
    if (!this.state.items.lastId('assistant')) throw new Error('There is nothing to compact yet.');
    this.#start(async (turn) => {
      this.#markCompacting(true);
      await compact(turn, await modelOf(turn));
      this.#markCompacting(false);
      if (turn.hasInput()) await runUntilAccepted(turn);
    });
  }

  /** Runs work of the user's as a turn, so that it can ask and be stopped. The model answers any message sent meanwhile. */
  perform<Result>(work: (turn: Turn) => Promise<Result>): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    this.#start(async (turn) => {
      await work(turn).then(resolve, (error: unknown) => turn.signal.aborted || reject(error));
      turn.signal.throwIfAborted();
      if (turn.hasInput()) await runUntilAccepted(turn);
    });
    void this.#outcome.then(() => reject(new Error('It was stopped, and nothing was changed.')));
    return promise;
  }

  /** The model hears this at its next step. */
  tell(text: string): void {
    if (this.isBusy || !this.#whileIdle((transcript) => transcript.tell(text))) this.#news.push(text);
  }

  /** Queued messages stay in the queue, and go with the next one. */
  async stop(): Promise<void> {
    if (this.#running) this.#running.resumes = false;
    this.#running?.controller.abort();
    await Promise.all([this.#outcome, this.#services.stopCommands(this.state.id)]);
  }

  /** Cuts the chat off before a message, and returns the id of the branch that keeps it as it was. */
  rewind(beforeItemId: string): string {
    return this.#withLock(() => this.state.rewind(beforeItemId));
  }

  undoRewind(branchId: string): void {
    this.#withLock(() => this.state.swapWithBranch(branchId));
  }

  #withLock<Result>(change: () => Result): Result {
    const unlock = this.#takeIdle();
    try {
      return change();
    } finally {
      unlock();
    }
  }

  #takeIdle(): Unlock {
    if (this.isBusy) throw new Error('Wait for the turn to end, or stop it.');
    const unlock = this.#lock();
    if (!unlock) throw new Error(IN_USE);
    return unlock;
  }

  #markCompacting(isCompacting: boolean): void {
    if (this.#running) this.#running.isCompacting = isCompacting;
  }

  #recovered(): Transcript {
    const transcript = this.state.load();
    const closed = closeUnfinished(transcript.items, 'crashed');
    if (closed.length > 0 || endsMidTurn(transcript.items)) {
      transcript.put(...closed, {
        ...newItem(),
        kind: 'notice',
        level: 'info',
        text: 'Lathe ended during this turn.',
        canRetry: true,
      });
    }
    return transcript;
  }

  /** False if another process has the chat. */
  #whileIdle(change: (transcript: Transcript) => void): boolean {
    const unlock = this.#lock();
    try {
      if (unlock) change(this.#recovered());
    } finally {
      unlock?.();
    }
    return unlock !== undefined;
  }

  #start(work: (turn: Turn) => Promise<void>, first?: () => void): void {
    const unlock = this.#takeIdle();
    try {
      const controller = new AbortController();
      const turn = turnOf(this.#services, this.state, this.#recovered(), controller.signal, this.#news);
      first?.();
      this.#running = { turn, controller };
      this.state.setLive(turn.transcript);
      this.#outcome = this.#run(turn, work, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  async #run(turn: Turn, work: (turn: Turn) => Promise<void>, unlock: Unlock): Promise<TurnOutcome> {
    let endTurn: Unlock | undefined;
    try {
      endTurn = await this.#services.beginTurn(turn.signal);
      await instruct(turn);
      await work(turn);
      return 'done';
    } catch (error) {
      const outcome = turn.signal.aborted ? 'stopped' : 'failed';
      const ending =
        outcome === 'stopped'
          ? { level: 'info' as const, text: 'Stopped.' }
          : {
              level: 'error' as const,
              text: messageOf(error),
              canRetry: true,
              ofCompaction: this.#running?.isCompacting,
            };
      if (outcome === 'failed') logError('A turn', error);
      // Whatever else of this turn still runs must not outlast it.
      this.#running?.controller.abort();
      this.#end(turn.transcript, [
        ...closeUnfinished(turn.transcript.items, outcome),
        { ...newItem(), kind: 'notice', ...ending },
      ]);
      return outcome;
    } finally {
      endTurn?.();
      unlock();
      const resumes = this.#running?.resumes;
      this.#running = undefined;
      this.state.setLive(undefined);
      if (resumes) this.#resume();
    }
  }

  #resume(): void {
    try {
      this.#start(runUntilAccepted);
    } catch (error) {
      // The message stays in the queue, and the next one meets the same fault and reports it.
      logError('Starting the turn for a queued message', error);
    }
  }

  /** With a full disk the user still has to hear why the turn failed. The next turn stores the ends. */
  #end(transcript: Transcript, items: ChatItem[]): void {
    try {
      transcript.put(...items);
    } catch (error) {
      logError("Storing a turn's end", error);
      for (const item of items) this.state.publish({ type: transcript.find(item.id) ? 'update' : 'add', item });
    }
  }
}
