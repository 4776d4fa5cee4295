import type { DatabaseSync, SQLOutputValue, StatementSync } from 'node:sqlite';
import type { ItemMatch } from '#shared/api/chats.ts';
import type { ChatItem, ChatPage, ChatStatus, EpochItem, UserItem } from '#shared/chat.ts';
import type { Todo } from '#shared/tool-result.ts';
import { transaction } from './database.ts';
import { deleteItems, indexItem } from './search-index.ts';
import { findInChat } from './search.ts';

const END = Number.MAX_SAFE_INTEGER;
/** A list that is older has been abandoned, and a search of a whole long chat would slow its opening. */
const CALLS_SEARCHED_FOR_TODOS = 300;

const toItem = (row: Record<string, SQLOutputValue>) => JSON.parse(String(row.body)) as ChatItem;

/** In US dollars; null when a model worked at an unknown price. */
function costOf(item: ChatItem): number | null {
  if (item.kind === 'assistant') return item.state === 'done' || item.usage ? (item.usage?.cost ?? null) : 0;
  if (item.kind === 'user') return item.titleUsage ? (item.titleUsage.cost ?? null) : 0;
  const usage =
    item.kind === 'call' ? item.result?.metadata.usage : item.kind === 'epoch' ? item.compaction?.usage : undefined;
  return usage ? (usage.cost ?? null) : 0;
}

/** The items of one chat, in order. */
export class ItemStore {
  readonly #database: DatabaseSync;
  readonly #sql: (sql: string) => StatementSync;
  readonly #chatId: string;

  constructor(database: DatabaseSync, sql: (sql: string) => StatementSync, chatId: string) {
    this.#database = database;
    this.#sql = sql;
    this.#chatId = chatId;
  }

  /** Appends the items that are new, and replaces those that are there. All are stored, or none. */
  save(items: ChatItem[]): void {
    transaction(this.#database, () => {
      for (const item of items) {
        const row = this.#sql(
          `INSERT INTO items (chat_id, id, kind, cost, body) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (chat_id, id) DO UPDATE SET cost = excluded.cost, body = excluded.body RETURNING seq`,
        ).get(this.#chatId, item.id, item.kind, costOf(item), JSON.stringify(item));
        indexItem(this.#sql, Number(row?.seq), item);
      }
    });
  }

  remove(id: string): void {
    this.#sql('DELETE FROM items WHERE chat_id = ? AND id = ?').run(this.#chatId, id);
  }

  all(): ChatItem[] {
    return this.#between(0, END);
  }

  /** Removes an item and all after it or, with none, every item. */
  removeFrom(id?: string): void {
    transaction(this.#database, () => deleteItems(this.#sql, this.#chatId, id ? this.#seqOf(id) : 0));
  }

  find(phrase: string): ItemMatch[] {
    return findInChat(this.#sql, this.#chatId, phrase);
  }

  /** With `untilId`, the page reaches back to that item, and `size` items further. */
  page(size: number, beforeId?: string, untilId?: string): ChatPage {
    const end = beforeId ? this.#seqOf(beforeId) : END;
    const start = untilId ? Math.min(this.#seqOf(untilId), end) : end;
    const rows = this.#sql('SELECT body FROM items WHERE chat_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?').all(
      this.#chatId,
      start,
      size + 1,
    );
    const items = [...rows.slice(0, size).reverse().map(toItem), ...this.#between(start, end)];
    return { items, hasEarlier: rows.length > size };
  }

  userItems(): UserItem[] {
    return this.#sql("SELECT body FROM items WHERE chat_id = ? AND kind = 'user' ORDER BY seq")
      .all(this.#chatId)
      .map(toItem) as UserItem[];
  }

  lastId(kind?: ChatItem['kind']): string | undefined {
    const row = kind
      ? this.#sql('SELECT id FROM items WHERE chat_id = ? AND kind = ? ORDER BY seq DESC').get(this.#chatId, kind)
      : this.#sql('SELECT id FROM items WHERE chat_id = ? ORDER BY seq DESC').get(this.#chatId);
    return row && String(row.id);
  }

  /** The items that the latest compaction kept, and all later ones. */
  uncompacted(): ChatItem[] {
    const row = this.#sql(
      "SELECT body FROM items WHERE chat_id = ? AND kind = 'epoch' AND body -> 'compaction' IS NOT NULL ORDER BY seq DESC",
    ).get(this.#chatId);
    const epoch = row && (toItem(row) as EpochItem);
    return this.#between(epoch ? this.#seqOf(epoch.compaction?.keepFrom ?? epoch.id) : 0, END);
  }

  latestTodos(): Todo[] {
    const row = this.#sql(
      `SELECT body -> '$.result.metadata.todos' AS todos FROM items
       WHERE seq IN (SELECT seq FROM items WHERE chat_id = ? AND kind = 'call' ORDER BY seq DESC LIMIT ?)
       AND todos IS NOT NULL ORDER BY seq DESC`,
    ).get(this.#chatId, CALLS_SEARCHED_FOR_TODOS);
    return row ? (JSON.parse(String(row.todos)) as Todo[]) : [];
  }

  cost(): ChatStatus['cost'] {
    const row = this.#sql(
      'SELECT total(cost) AS dollars, count(*) = count(cost) AS complete FROM items WHERE chat_id = ? AND cost IS NOT 0',
    ).get(this.#chatId);
    return { dollars: Number(row?.dollars), complete: Boolean(row?.complete) };
  }

  #between(from: number, to: number): ChatItem[] {
    return this.#sql('SELECT body FROM items WHERE chat_id = ? AND seq >= ? AND seq < ? ORDER BY seq')
      .all(this.#chatId, from, to)
      .map(toItem);
  }

  #seqOf(id: string): number {
    const row = this.#sql('SELECT seq FROM items WHERE chat_id = ? AND id = ?').get(this.#chatId, id);
    if (!row) throw new Error('That message is no longer in the chat.');
    return Number(row.seq);
  }
}
