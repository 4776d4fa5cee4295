// Keeps the index of what the transcript shows of each item. Deleted text leaves no trace in it.
import type { StatementSync } from 'node:sqlite';
import type { ChatItem } from '#shared/chat.ts';
import { descriptionOf, hasCommandOutput } from '#shared/command-call.ts';

/** Erasing this many characters from the index takes about as long as rewriting one of its pages. */
const CHARACTERS_PER_PAGE = 8;

export type Sql = (sql: string) => StatementSync;

/** Empty while the item is still changing. Of a call that runs no command, only its line is searched. */
function indexedText(item: ChatItem): string {
  if (item.kind === 'user' || item.kind === 'notice') return item.text;
  if (item.kind === 'assistant') return item.state === 'streaming' ? '' : item.text;
  if (item.kind !== 'call' || !item.result) return '';
  return hasCommandOutput(item) ? `${descriptionOf(item)}\n${item.title}\n${item.result.content}` : item.title;
}

export function indexItem(sql: Sql, seq: number, item: ChatItem): void {
  const text = indexedText(item);
  // Replacing text is slow, and an item is often stored again for a change elsewhere in it.
  if (!text || sql('SELECT 1 FROM item_text WHERE rowid = ? AND text = ?').get(seq, text)) return;
  sql('INSERT OR REPLACE INTO item_text (rowid, text) VALUES (?, ?)').run(seq, text);
}

/** Deletes a chat's items from `seq` on. Much text is quicker to drop by rewriting the index. Needs a transaction. */
export function deleteItems(sql: Sql, chatId: string, seq: number): void {
  const { characters } = sql(
    `SELECT total(length(text)) AS characters FROM items CROSS JOIN item_text ON item_text.rowid = seq
     WHERE chat_id = ? AND seq >= ?`,
  ).get(chatId, seq)!;
  const { pages } = sql('SELECT count(*) AS pages FROM item_text_data').get()!;
  const rewrites = Number(characters) > Number(pages) * CHARACTERS_PER_PAGE;
  if (rewrites) sql("INSERT INTO item_text (item_text, rank) VALUES ('secure-delete', 0)").run();
  sql('DELETE FROM items WHERE chat_id = ? AND seq >= ?').run(chatId, seq);
  if (!rewrites) return;
  sql("INSERT INTO item_text (item_text) VALUES ('optimize')").run();
  sql("INSERT INTO item_text (item_text, rank) VALUES ('secure-delete', 1)").run();
}
