import { randomUUID } from 'node:crypto';
import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { ChatMarks, ChatStatus, QueuedPrompt } from '#shared/chat.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { Mode } from '#shared/permissions.ts';
import { transaction } from './database.ts';
import { ItemStore } from './item-store.ts';
import { hasAll, searchProject, wordsOf } from './search.ts';
import { statementsOf } from './statements.ts';

export interface ChatHeading extends ChatMarks {
  id: string;
  /** Empty until the first message. */
  title: string;
  updatedAt: number;
  branchOf?: string;
  /** The root that it works in, unless that is the project's own folder. */
  workspace?: string;
}

export type NewChat = Pick<ChatSettings, 'mode' | 'model'> & Pick<ChatHeading, 'workspace'>;

export interface ChatSettings {
  mode: Mode;
  model?: ModelChoice;
  context?: ChatStatus['context'];
  queue: QueuedPrompt[];
}

type Row = Record<string, SQLOutputValue>;

const MARKS = ['pinned', 'archived', 'unread'] as const;
const HEADING = `id, title, updated_at, branch_of, workspace, ${MARKS.join(', ')}`;

const toHeading = (row: Row): ChatHeading => ({
  id: String(row.id),
  title: String(row.title),
  updatedAt: Number(row.updated_at),
  ...(row.branch_of ? { branchOf: String(row.branch_of) } : {}),
  ...(row.workspace ? { workspace: String(row.workspace) } : {}),
  ...Object.fromEntries(MARKS.filter((mark) => row[mark]).map((mark) => [mark, true])),
});

const fromJson = (value: SQLOutputValue | undefined): unknown => (value ? JSON.parse(String(value)) : undefined);

/** The chats of one project. */
export class ChatStore {
  readonly #database: DatabaseSync;
  readonly #project: string;
  readonly #sql: ReturnType<typeof statementsOf>;

  constructor(database: DatabaseSync, project: string) {
    this.#database = database;
    this.#project = project;
    this.#sql = statementsOf(database);
  }

  items(chatId: string): ItemStore {
    return new ItemStore(this.#database, this.#sql, chatId);
  }

  /** The latest first. */
  list(): ChatHeading[] {
    return this.#sql(`SELECT ${HEADING} FROM chats WHERE project = ? ORDER BY updated_at DESC, rowid DESC`)
      .all(this.#project)
      .map(toHeading);
  }

  heading(id: string): ChatHeading {
    return toHeading(this.#row(id, HEADING));
  }

  settings(id: string): ChatSettings {
    const row = this.#row(id, 'mode, model, context, queue');
    return {
      mode: row.mode as Mode,
      model: fromJson(row.model) as ChatSettings['model'],
      context: fromJson(row.context) as ChatSettings['context'],
      queue: (fromJson(row.queue) ?? []) as QueuedPrompt[],
    };
  }

  create({ mode, model, workspace }: NewChat): string {
    const id = randomUUID();
    this.#sql(
      'INSERT INTO chats (id, project, title, mode, model, workspace, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ).run(id, this.#project, '', mode, model ? JSON.stringify(model) : null, workspace ?? null, Date.now());
    return id;
  }

  set<Key extends keyof ChatSettings>(id: string, key: Key, value: ChatSettings[Key]): void {
    const stored = typeof value === 'string' ? value : (JSON.stringify(value) ?? null);
    this.#sql(`UPDATE chats SET ${key} = ? WHERE id = ?`).run(stored, id);
  }

  rename(id: string, title: string): void {
    this.#sql('UPDATE chats SET title = ? WHERE id = ?').run(title, id);
  }

  /** Changes the marks that are given. */
  mark(id: string, marks: ChatMarks): void {
    for (const mark of MARKS.filter((each) => marks[each] !== undefined))
      this.#sql(`UPDATE chats SET ${mark} = ? WHERE id = ? AND project = ?`).run(
        Number(marks[mark]),
        id,
        this.#project,
      );
  }

  /** A chat that is used again leaves the archive. */
  move(id: string, workspace: string): void {
    this.#sql('UPDATE chats SET workspace = ? WHERE id = ?').run(workspace, id);
  }

  touch(id: string): void {
    this.#sql('UPDATE chats SET updated_at = ?, archived = 0 WHERE id = ?').run(Date.now(), id);
  }

  /** A chat and the branches that its rewinds left. A branch goes alone. */
  withBranches(id: string): string[] {
    if (this.heading(id).branchOf) return [id];
    return this.#sql(
      `WITH RECURSIVE family (id) AS (SELECT ? UNION SELECT chats.id FROM chats JOIN family ON branch_of = family.id)
       SELECT id FROM family`,
    )
      .all(id)
      .map((row) => String(row.id));
  }

  delete(ids: string[]): void {
    transaction(this.#database, () => {
      for (const id of ids) {
        // In format 1 a branch can have branches, which must not turn into chats of their own.
        this.#sql('UPDATE chats SET branch_of = ? WHERE branch_of = ?').run(this.heading(id).branchOf ?? null, id);
        this.items(id).removeFrom();
        this.#sql('DELETE FROM chats WHERE id = ?').run(id);
      }
    });
  }

  /** Cuts a chat off before one of its items. Returns the id of a new branch, which keeps the chat as it was. */
  rewind(id: string, beforeItemId: string): string {
    return transaction(this.#database, () => {
      const branchId = randomUUID();
      this.#sql(
        `INSERT INTO chats (id, project, title, mode, model, workspace, context, updated_at, branch_of)
         SELECT ?, project, title, mode, model, workspace, context, updated_at, coalesce(branch_of, id) FROM chats WHERE id = ?`,
      ).run(branchId, id);
      this.items(branchId).save(this.items(id).all());
      this.items(id).removeFrom(beforeItemId);
      this.set(id, 'context', undefined);
      this.touch(id);
      return branchId;
    });
  }

  /** Undoes `rewind`: the chat gets its items back, and the branch keeps those that it has now. */
  swapWithBranch(id: string, branchId: string): void {
    const contentOf = (chatId: string) => ({ items: this.items(chatId).all(), context: this.settings(chatId).context });
    transaction(this.#database, () => {
      const swapped = new Map([
        [id, contentOf(branchId)],
        [branchId, contentOf(id)],
      ]);
      for (const [chatId, { items, context }] of swapped) {
        this.items(chatId).removeFrom();
        this.items(chatId).save(items);
        this.set(chatId, 'context', context);
      }
    });
  }

  /** The project's latest prompts, newest first. */
  prompts(limit: number): string[] {
    const rows = this.#sql(
      `SELECT body ->> 'text' AS text FROM items WHERE seq IN (
         SELECT seq FROM items JOIN chats ON chats.id = chat_id WHERE project = ? AND kind = 'user' ORDER BY seq DESC LIMIT ?
       ) ORDER BY seq DESC`,
    ).all(this.#project, limit);
    return [...new Set(rows.map((row) => String(row.text)).filter(Boolean))];
  }

  /** Chats with every word of the query in their title, or in one item. */
  search(query: string): { chat: ChatHeading; excerpt: string; itemId?: string }[] {
    const words = wordsOf(query);
    if (words.length === 0) return [];
    const matches = searchProject(this.#sql, this.#project, words);
    return this.list()
      .filter((chat) => matches.has(chat.id) || hasAll(chat.title, words))
      .map((chat) => ({ chat, excerpt: '', ...matches.get(chat.id) }));
  }

  #row(id: string, columns: string): Row {
    const row = this.#sql(`SELECT ${columns} FROM chats WHERE id = ? AND project = ?`).get(id, this.#project);
    if (!row) throw new Error(`This project has no chat with the id ${id}.`);
    return row;
  }
}
