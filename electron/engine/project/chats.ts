import { rm } from 'node:fs/promises';
import type { ChatMatch } from '#shared/api/chats.ts';
import type { Activity, ChatEvent, ChatSummary, Prompt } from '#shared/chat.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { chatOutputDirectory } from '../../base/locations.ts';
import type { AgentServices } from '../agent/ports.ts';
import { newItem } from '../agent/transcript.ts';
import { endsMidTurn } from '../agent/unfinished.ts';
import { ChatFeed } from '../chat/chat-feed.ts';
import { ChatState } from '../chat/chat-state.ts';
import { Chat } from '../chat/chat.ts';
import { plainTitle, suggestTitle } from '../chat/title.ts';
import { lockChat, removeChatLock } from '../store/chat-lock.ts';
import { type ChatHeading, type ChatSettings, ChatStore } from '../store/chat-store.ts';

const RECALLED_PROMPTS = 100;

/** A project's chats. */
export class Chats {
  readonly #context: WorkspaceContext;
  readonly #services: AgentServices;
  readonly #store: ChatStore;
  readonly #feed: ChatFeed;
  readonly #opened = new Map<string, Chat>();
  readonly #closing = new AbortController();

  constructor(context: WorkspaceContext, services: AgentServices) {
    this.#context = context;
    this.#services = services;
    this.#store = new ChatStore(context.database, context.projectRoot);
    this.#feed = new ChatFeed(context.emit);
  }

  isBusy(): boolean {
    return this.#opened.values().some((chat) => chat.isBusy);
  }

  /** The latest first. */
  list(): ChatSummary[] {
    return this.#store.list().map((heading) => this.#summary(heading));
  }

  summary(id: string): ChatSummary {
    return this.#summary(this.#store.heading(id));
  }

  search(query: string): ChatMatch[] {
    return this.#store.search(query).map((match) => ({ ...match, chat: this.#summary(match.chat) }));
  }

  prompts(): string[] {
    return this.#store.prompts(RECALLED_PROMPTS);
  }

  get(id: string): Chat {
    const chat = this.#opened.get(id) ?? this.#open(id);
    this.#opened.set(id, chat);
    return chat;
  }

  create(settings: Pick<ChatSettings, 'mode' | 'model'>): ChatSummary {
    return this.#announce(this.#store.create(settings));
  }

  /** The first message also names the chat, unless `title` does. */
  send(id: string, prompt: Prompt, title?: string): void {
    const isFirst = !this.#store.heading(id).title;
    this.#store.touch(id);
    this.get(id).send(prompt);
    if (!isFirst) return;
    this.rename(id, title ?? plainTitle(prompt));
    if (!title && this.#services.attended && prompt.text) void this.#retitle(id, prompt);
  }

  rename(id: string, title: string): void {
    this.#store.rename(id, title);
    this.#announce(id);
  }

  /** A new chat with the items before one takes this chat's place, and this one stays whole as its branch. */
  branch(id: string, beforeItemId: string): ChatSummary {
    if (this.get(id).isBusy) throw new Error('Stop the turn before you rewind.');
    const heir = this.#store.branch(id, beforeItemId);
    const items = this.#store.items(heir);
    // A queued message comes in the middle of a turn, which would now pass for one that a crash ended.
    if (endsMidTurn(items.page(20).items))
      items.save([{ ...newItem(), kind: 'notice', level: 'info', text: 'Rewound to here.' }]);
    return this.#announce(heir);
  }

  reinstate(id: string, heir: string): void {
    this.#store.reinstate(id, heir);
    this.#announceList();
  }

  async delete(id: string): Promise<void> {
    const { dataDir } = this.#context;
    await this.get(id).stop();
    const unlock = lockChat(dataDir, id);
    if (!unlock) throw new Error('Another Lathe process is working in this chat.');
    unlock();
    this.#store.delete(id);
    this.#opened.delete(id);
    this.#announceList();
    removeChatLock(dataDir, id);
    await rm(chatOutputDirectory(dataDir, id), { recursive: true, force: true });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#opened.values().map((chat) => chat.stop()));
    this.#feed.flush();
  }

  #open(id: string): Chat {
    let activity: Activity = 'idle';
    const publish = (event: ChatEvent) => {
      this.#feed.push(id, event);
      if (event.type !== 'status' || event.status.activity === activity) return;
      activity = event.status.activity;
      this.#announceList();
    };
    return new Chat(new ChatState(id, this.#store, publish), this.#services, () => lockChat(this.#context.dataDir, id));
  }

  async #retitle(id: string, prompt: Prompt): Promise<void> {
    const { signal } = this.#closing;
    const title = await suggestTitle(this.#services.models, this.get(id).state.settings.model, prompt.text, signal);
    const isAsLeft = !signal.aborted && this.#opened.has(id) && this.#store.heading(id).title === plainTitle(prompt);
    if (title && isAsLeft) this.rename(id, title);
  }

  #summary(heading: ChatHeading): ChatSummary {
    const activity = this.#opened.get(heading.id)?.state.activity ?? 'idle';
    return { ...heading, title: heading.title || 'New chat', activity };
  }

  #announce(id: string): ChatSummary {
    this.#announceList();
    return this.summary(id);
  }

  #announceList(): void {
    if (this.#services.attended) this.#context.emit('chats.changed', this.list());
  }
}
