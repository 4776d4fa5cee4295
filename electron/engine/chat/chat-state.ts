import type { Activity, ChatEvent, ChatItem, ChatStatus } from '#shared/chat.ts';
import type { Usage } from '#shared/model.ts';
import type { Todo } from '#shared/tool-result.ts';
import { Approvals } from '../agent/calls/approvals.ts';
import { Forms } from '../agent/calls/forms.ts';
import { newItem, Transcript } from '../agent/transcript.ts';
import type { Progress } from '../agent/turn.ts';
import { endsMidTurn } from '../agent/unfinished.ts';
import type { ChatSettings, ChatStore } from '../store/chat-store.ts';
import type { ItemStore } from '../store/item-store.ts';

/** Items in a snapshot, and in each earlier page. */
const PAGE_SIZE = 100;

/** What is stored of a chat and what its front end is told, kept in step. */
export class ChatState {
  readonly id: string;
  readonly items: ItemStore;
  readonly approvals = new Approvals(() => this.publishStatus());
  readonly forms = new Forms(() => this.publishStatus());
  readonly #store: ChatStore;
  readonly #publish: (event: ChatEvent) => void;
  #settings: ChatSettings;
  #progress: Progress = {};
  /** Only while a turn runs, so that an idle chat holds no history in memory. */
  #live?: Transcript;
  #lastItemId?: string;
  /** Kept, since the store has to search for it. */
  #todos?: Todo[];

  constructor(id: string, store: ChatStore, publish: (event: ChatEvent) => void) {
    this.id = id;
    this.items = store.items(id);
    this.#store = store;
    this.#publish = publish;
    this.#settings = store.settings(id);
    this.#lastItemId = this.items.lastId();
  }

  get settings(): Readonly<ChatSettings> {
    return this.#settings;
  }

  get activity(): Activity {
    // A background job can ask between turns.
    if (this.approvals.list().length + this.forms.list().length > 0) return 'waiting';
    if (!this.#live) return 'idle';
    return this.#progress.compacting ? 'compacting' : 'working';
  }

  set<Key extends keyof ChatSettings>(key: Key, value: ChatSettings[Key]): void {
    this.#store.set(this.id, key, value);
    this.#settings = { ...this.#settings, [key]: value };
    this.publishStatus();
  }

  report(progress: Progress): void {
    this.#progress = { ...this.#progress, ...progress };
    if (progress.context) this.set('context', progress.context);
    else this.publishStatus();
  }

  addTitleUsage(titleUsage: Usage): void {
    const [first] = this.items.userItems();
    if (!first) return;
    if (this.#live?.find(first.id)) this.#live.put({ ...first, titleUsage });
    else this.items.save([{ ...first, titleUsage }]);
    this.publishStatus();
  }

  /** Another process may have sent the queued messages, or picked another model. */
  reloadSettings(): void {
    this.#settings = this.#store.settings(this.id);
    this.publishStatus();
  }

  /** Reads the chat anew, since another process may have added to it. */
  load(): Transcript {
    this.reloadSettings();
    if (this.items.lastId() !== this.#lastItemId) this.publishSnapshot();
    return new Transcript(this.items.uncompacted(), {
      save: (items) => this.#save(items),
      remove: (id) => this.items.remove(id),
      publish: (event) => this.#publish(event),
    });
  }

  /** Marks the start of work on a transcript or, with none, its end. */
  setLive(transcript: Transcript | undefined): void {
    this.#live = transcript;
    this.#progress = {};
    this.#lastItemId = this.items.lastId();
    this.publishStatus();
  }

  /** Cuts the chat off before an item, and returns the id of the branch that keeps it as it was. */
  rewind(beforeItemId: string): string {
    const branchId = this.#store.rewind(this.id, beforeItemId);
    // A queued message comes in the middle of a turn, which would now pass for one that a crash ended.
    if (this.endsMidTurn())
      this.items.save([{ ...newItem(), kind: 'notice', level: 'info', text: 'Rewound to here.' }]);
    this.reloadSettings();
    this.publishSnapshot();
    return branchId;
  }

  swapWithBranch(branchId: string): void {
    this.#store.swapWithBranch(this.id, branchId);
    this.reloadSettings();
    this.publishSnapshot();
  }

  endsMidTurn(): boolean {
    return endsMidTurn(this.items.page(20).items);
  }

  publish(event: ChatEvent): void {
    this.#publish(event);
  }

  publishStatus(): void {
    this.#publish({ type: 'status', status: this.#status() });
  }

  publishSnapshot(): void {
    const page = this.#page();
    this.#todos = undefined;
    this.#lastItemId = page.items.at(-1)?.id;
    this.#publish({ type: 'snapshot', state: { ...page, status: this.#status() } });
  }

  publishEarlier(beforeItemId: string, untilItemId?: string): void {
    this.#publish({ type: 'earlier', page: this.#page(beforeItemId, untilItemId) });
  }

  #save(items: ChatItem[]): void {
    this.items.save(items);
    if (!items.some((item) => item.kind === 'call' && item.result?.metadata.todos)) return;
    this.#todos = undefined;
    this.publishStatus();
  }

  #page(beforeItemId?: string, untilItemId?: string) {
    const { items, hasEarlier } = this.items.page(PAGE_SIZE, beforeItemId, untilItemId);
    return { items: items.map((item) => this.#live?.find(item.id) ?? item), hasEarlier };
  }

  #status(): ChatStatus {
    const { activity } = this;
    return {
      ...this.#settings,
      activity,
      approvals: this.approvals.list(),
      forms: this.forms.list(),
      todos: (this.#todos ??= this.items.latestTodos()),
      retry: this.#progress.retry,
      cost: this.items.cost(),
    };
  }
}
