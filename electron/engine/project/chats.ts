import type { ChatMatch } from '#shared/api/chats.ts';
import type { Activity, ChatEvent, ChatMarks, ChatSummary, Prompt } from '#shared/chat.ts';
import type { ProjectContext } from '../../base/context.ts';
import { chatOutputDirectory } from '../../base/locations.ts';
import { logFailure } from '../../base/log.ts';
import { removeFolder } from '../../base/remove-folder.ts';
import type { ModelSource } from '../agent/model.ts';
import { ChatFeed, forFrontEnd } from '../chat/chat-feed.ts';
import { ChatState } from '../chat/chat-state.ts';
import { Chat, type ChatChoices } from '../chat/chat.ts';
import { plainTitle, suggestTitle } from '../chat/title.ts';
import { type ChatHeading, ChatStore, type NewChat } from '../store/chat-store.ts';
import { removeLock, tryLock, type Unlock } from '../store/locks.ts';
import type { Workspace } from '../workspace/workspace.ts';

const RECALLED_PROMPTS = 100;

const sharingNews = ({ title }: ChatSummary) =>
  `Another chat, ${JSON.stringify(title)}, is working in this same folder. Leave changes that are not yours alone, and out of your commits.`;

/** A project's chats. */
export class Chats {
  readonly #context: ProjectContext;
  readonly #models: ModelSource;
  readonly #workspace: (root?: string) => Workspace;
  readonly #store: ChatStore;
  readonly #feed: ChatFeed;
  readonly #opened = new Map<string, Chat>();
  readonly #introduced = new Set<string>();
  readonly #closing = new AbortController();

  constructor(context: ProjectContext, models: ModelSource, workspace: (root?: string) => Workspace) {
    this.#context = context;
    this.#models = models;
    this.#workspace = workspace;
    this.#store = new ChatStore(context.database, context.projectRoot);
    this.#feed = new ChatFeed(context.emit);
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

  create(settings: NewChat): ChatSummary {
    return this.#announce(this.#store.create(settings));
  }

  /** The first message also names the chat, unless `title` does. */
  send(id: string, prompt: Prompt, { title, ...choices }: ChatChoices & { title?: string } = {}): void {
    const isFirst = !this.#store.heading(id).title;
    this.#store.touch(id);
    this.get(id).send(prompt, choices);
    if (isFirst) this.rename(id, title ?? plainTitle(prompt));
    this.#introduce(id);
    if (isFirst && !title && prompt.text && this.#context.capabilities.showsProject)
      this.#retitle(id, prompt).catch(logFailure('Naming a chat'));
  }

  sendQueued(id: string): void {
    this.#store.touch(id);
    this.get(id).sendQueued();
    this.#introduce(id);
  }

  mark(id: string, marks: ChatMarks): void {
    this.#store.mark(id, marks);
    this.#announceList();
  }

  rename(id: string, title: string): void {
    this.#store.rename(id, title);
    this.#announce(id);
  }

  /** Cuts a chat off before a message, and returns the id of the branch that keeps it as it was. */
  rewind(id: string, beforeItemId: string): string {
    return this.#announce(this.get(id).rewind(beforeItemId)).id;
  }

  undoRewind(id: string, branchId: string): void {
    if (this.get(branchId).isBusy) throw new Error('A turn is running in the branch. Wait for it, or stop it, first.');
    this.get(id).undoRewind(branchId);
    this.#announceList();
  }

  /** Deletes its branches too. */
  async delete(chatId: string): Promise<void> {
    const { dataDir } = this.#context;
    const ids = this.#store.withBranches(chatId);
    await Promise.all(ids.map((id) => this.get(id).stop()));
    for (const id of ids) {
      const unlock = tryLock(dataDir, id);
      if (!unlock) throw new Error('Another Lathe process is working in this chat.');
      unlock();
    }
    this.#store.delete(ids);
    for (const id of ids) this.#opened.delete(id);
    this.#announceList();
    for (const id of ids) {
      removeLock(dataDir, id);
      await removeFolder(chatOutputDirectory(dataDir, id));
    }
  }

  /** Has an idle chat work in another workspace from now on. Its jobs in the old one end. */
  async move(id: string, root: string): Promise<void> {
    const chat = this.get(id);
    const unlock = tryLock(this.#context.dataDir, id);
    if (!unlock) throw new Error('Another Lathe process is working in this chat.');
    try {
      await chat.stop();
      this.#store.move(id, root);
      this.#opened.delete(id);
    } finally {
      unlock();
    }
    this.#announceList();
  }

  /** Lets go of the chats of a workspace that closes. Each is opened again when it is next used. */
  async release(root: string): Promise<void> {
    const ids = this.list().flatMap(({ id, workspace }) => (workspace === root ? id : []));
    await Promise.all(ids.map(async (id) => this.#opened.get(id)?.stop()));
    for (const id of ids) this.#opened.delete(id);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#opened.values().map((chat) => chat.stop()));
    this.#feed.flush();
  }

  #open(id: string): Chat {
    const root = this.#store.heading(id).workspace;
    const { services, tools } = this.#workspace(root);
    let activity: Activity = 'idle';
    const publish = (event: ChatEvent) => {
      this.#feed.push(id, forFrontEnd(event, tools.lookOf));
      if (event.type !== 'status' || event.status.activity === activity) return;
      activity = event.status.activity;
      this.#announceList();
    };
    return new Chat(new ChatState(id, this.#store, publish), services, () => this.#lock(id, root));
  }

  /** Another process may have moved the chat since it was opened in `root`. */
  #lock(id: string, root?: string): Unlock | undefined {
    if (this.#store.heading(id).workspace === root) return tryLock(this.#context.dataDir, id);
    this.#opened.delete(id);
    throw new Error('This chat has moved to a worktree meanwhile. Try again to go on there.');
  }

  /** Tells chats that work in one folder at the same time of each other, once. */
  #introduce(id: string): void {
    const chat = this.summary(id);
    for (const [otherId, { isBusy }] of this.#opened) {
      const pair = [id, otherId].sort().join();
      const other = isBusy && otherId !== id && !this.#introduced.has(pair) && this.summary(otherId);
      if (!other || other.workspace !== chat.workspace) continue;
      this.#introduced.add(pair);
      this.get(id).tell(sharingNews(other));
      this.get(otherId).tell(sharingNews(chat));
    }
  }

  async #retitle(id: string, prompt: Prompt): Promise<void> {
    const { signal } = this.#closing;
    const { hooks } = this.#workspace(this.#store.heading(id).workspace).services.config.current;
    // A message that a hook holds back must not reach the small model either.
    if (hooks.some(({ event }) => event === 'UserPromptSubmit')) {
      const chat = this.get(id);
      await chat.outcome;
      if (signal.aborted || !this.#opened.has(id) || chat.turns()[0]?.text !== prompt.text) return;
    }
    const { title, usage } = await suggestTitle(this.#models, this.get(id).model, prompt.text, signal);
    if (signal.aborted || !this.#opened.has(id)) return;
    if (usage) this.get(id).state.addTitleUsage(usage);
    // The user may have named it meanwhile.
    if (title && this.#store.heading(id).title === plainTitle(prompt)) this.rename(id, title);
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
    if (this.#context.capabilities.showsProject) this.#context.emit('chats.changed', this.list());
  }
}
