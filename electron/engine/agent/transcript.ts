import { randomUUID } from 'node:crypto';
import { provisionalTitle } from '#shared/call-title.ts';
import type { CallItem, ChatEvent, ChatItem, EpochItem, NoticeItem } from '#shared/chat.ts';
import { KnownFiles } from './known-files.ts';
import type { ToolCall } from './model.ts';

/** A crash loses no more of a streaming reply than this. */
const STREAM_SAVE_INTERVAL_MS = 1000;

export const newItem = () => ({ id: randomUUID(), at: Date.now() });

export const newCall = (call: ToolCall): CallItem => ({
  ...newItem(),
  kind: 'call',
  callId: call.id,
  name: call.name,
  arguments: call.arguments,
  title: provisionalTitle(call.arguments),
  state: 'pending',
});

export interface TranscriptSink {
  save(items: ChatItem[]): void;
  remove(id: string): void;
  publish: (event: ChatEvent) => void;
}

/** The part of a chat that the model still sees. Every change to it is stored first, and published then. */
export class Transcript {
  files = new KnownFiles();
  #items: ChatItem[] = [];
  /** Not by the wall clock, which can be set back. */
  #savedAt = 0;
  readonly #sink: TranscriptSink;

  /** One that is no part of a chat, and is not stored. */
  static temporary(publish: TranscriptSink['publish'] = () => {}): Transcript {
    return new Transcript([], { save() {}, remove() {}, publish });
  }

  constructor(items: ChatItem[], sink: TranscriptSink) {
    this.#sink = sink;
    this.#reset(items);
  }

  get items(): readonly ChatItem[] {
    return this.#items;
  }

  get epoch(): EpochItem | undefined {
    return this.#items.findLast((item) => item.kind === 'epoch');
  }

  /** Appends the items that are new, and replaces those that are there. */
  put(...items: ChatItem[]): void {
    this.#sink.save(items);
    this.#savedAt = performance.now();
    for (const item of items) this.#show(item);
  }

  notice(level: NoticeItem['level'], text: string): void {
    this.put({ ...newItem(), kind: 'notice', level, text });
  }

  /** For faults that are met again at each turn. */
  warnOnce(warnings: string[]): void {
    const isTold = (warning: string) => this.#items.some((item) => item.kind === 'notice' && item.text === warning);
    for (const warning of warnings) if (!isTold(warning)) this.notice('warning', warning);
  }

  tell(text: string): void {
    this.put({ ...newItem(), kind: 'news', text });
  }

  /** A call is stored again only once it has its result: what it was doing before means nothing after a restart. */
  updateCall(id: string, change: Partial<CallItem>): void {
    const call = this.find(id);
    if (call?.kind !== 'call') return;
    const updated = { ...call, ...change };
    if (updated.result) this.put(updated);
    else this.#show(updated);
  }

  append(id: string, field: 'text' | 'reasoning', delta: string): void {
    const index = this.#indexOf(id);
    const item = this.#items[index];
    if (item?.kind !== 'assistant') return;
    const longer = { ...item, [field]: item[field] + delta };
    this.#items[index] = longer;
    this.#sink.publish({ type: 'append', id, field, delta });
    if (performance.now() - this.#savedAt < STREAM_SAVE_INTERVAL_MS) return;
    this.#savedAt = performance.now();
    this.#sink.save([longer]);
  }

  discard(id: string): void {
    if (!this.find(id)) return;
    this.#sink.remove(id);
    this.#items = this.#items.filter((item) => item.id !== id);
    this.#sink.publish({ type: 'discard', id });
  }

  /** Starts an epoch whose summary stands for the items before those that it keeps. */
  compact(epoch: EpochItem): void {
    this.put(epoch);
    this.#reset(this.#items.slice(this.#indexOf(epoch.compaction?.keepFrom ?? epoch.id)));
  }

  find(id: string): ChatItem | undefined {
    return this.#items[this.#indexOf(id)];
  }

  #indexOf(id: string): number {
    return this.#items.findLastIndex((item) => item.id === id);
  }

  #show(item: ChatItem): void {
    const index = this.#indexOf(item.id);
    const previous = this.#items[index];
    if (previous) this.#items[index] = item;
    else this.#items.push(item);
    if (previous?.kind !== 'call' || !previous.result) this.#learn(item);
    this.#sink.publish({ type: previous ? 'update' : 'add', item });
  }

  #reset(items: ChatItem[]): void {
    this.#items = items;
    this.files = new KnownFiles();
    for (const item of items) this.#learn(item);
  }

  #learn(item: ChatItem): void {
    if (item.kind === 'user') this.files.learn(item);
    if (item.kind === 'call' && item.result) this.files.learn(item.result.metadata);
  }
}
