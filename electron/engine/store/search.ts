// Finds text in chats, through the search index.
import type { SQLOutputValue } from 'node:sqlite';
import type { ItemMatch } from '#shared/api/chats.ts';
import { withoutStatus } from '#shared/command-call.ts';
import { phrasePattern } from '#shared/text.ts';
import type { Sql } from './search-index.ts';

const MAX_CHATS = 50;
const EXCERPT_MARGIN = 60;

/** A code block, inline code, a link, and the marks of emphasis. Each group is what the reader sees of one. */
const MARKDOWN = /^ *```.*\n([^]*?)^ *```|`([^`\n]+)`|!?\[([^[\]\n]*)\]\([^()\s]*\)|\*\*|~~|\B\*\b|\b\*\B/gm;

type Row = Record<string, SQLOutputValue>;

const withoutMarkdown = (text: string): string =>
  text.replace(
    MARKDOWN,
    (_, block?: string, code?: string, link?: string) => block ?? code ?? withoutMarkdown(link ?? ''),
  );

function shownText({ kind, text }: Row): string {
  if (kind === 'call') return withoutStatus(String(text));
  return kind === 'assistant' ? withoutMarkdown(String(text)) : String(text);
}

/** The latest first. The index is one of trigrams, so only words of three characters or more narrow the search. */
function candidates(sql: Sql, condition: string, value: string, words: string[]): Iterable<Row> {
  const phrases = words.filter((word) => /.{3}/u.test(word)).map((word) => `"${word.replaceAll('"', '""')}"`);
  const select = `SELECT chat_id, items.id, kind, text FROM item_text CROSS JOIN items ON seq = item_text.rowid
    CROSS JOIN chats ON chats.id = chat_id WHERE ${condition}`;
  const order = 'ORDER BY item_text.rowid DESC';
  return phrases.length > 0
    ? sql(`${select} AND item_text MATCH ? ${order}`).iterate(value, phrases.join(' '))
    : sql(`${select} ${order}`).iterate(value);
}

/** The line around a word. */
function excerptOf(text: string, word: string): string {
  const line = text.split('\n').find((each) => each.toLowerCase().includes(word)) ?? '';
  const at = line.toLowerCase().indexOf(word);
  const earliest = Math.max(0, at - EXCERPT_MARGIN / 2);
  const start = earliest && earliest + line.slice(earliest, at).indexOf(' ') + 1;
  return (
    (start > 0 ? '…' : '') +
    line
      .slice(start, at + word.length + EXCERPT_MARGIN * 2)
      .trim()
      .toWellFormed()
  );
}

export const wordsOf = (query: string): string[] =>
  query.toLowerCase().replaceAll('\0', ' ').split(/\s+/).filter(Boolean);

export function hasAll(text: string, words: string[]): boolean {
  const lowerCase = text.toLowerCase();
  return words.every((word) => lowerCase.includes(word));
}

/** By chat, the latest item that has all the words. A branch counts only for what its chat no longer has. */
export function searchProject(sql: Sql, project: string, words: string[]) {
  const condition = `project = ? AND NOT EXISTS (
    SELECT 1 FROM items AS kept WHERE kept.chat_id = branch_of AND kept.id = items.id)`;
  const matches = new Map<string, { excerpt: string; itemId: string }>();
  for (const row of candidates(sql, condition, project, words)) {
    const chatId = String(row.chat_id);
    if (matches.has(chatId)) continue;
    const text = shownText(row);
    if (!hasAll(text, words)) continue;
    const excerpt = excerptOf(text, words[0] ?? '');
    const plain = row.kind === 'call' ? excerpt : excerpt.replace(/^#+ |`|\B\*\*\b|\b\*\*\B/g, '');
    matches.set(chatId, { excerpt: plain, itemId: String(row.id) });
    if (matches.size === MAX_CHATS) break;
  }
  return matches;
}

/** The items of a chat that hold a phrase, in their order. */
export function findInChat(sql: Sql, chatId: string, phrase: string): ItemMatch[] {
  if (!phrase.trim()) return [];
  const pattern = phrasePattern(phrase);
  // The marks of Markdown may stand between the phrase's words, and beside its punctuation.
  const words = phrase.match(/[\p{L}\p{N}]+/gu) ?? [];
  return Array.from(candidates(sql, 'chat_id = ?', chatId, words), (row) => ({
    itemId: String(row.id),
    count: shownText(row).match(pattern)?.length ?? 0,
  }))
    .filter(({ count }) => count > 0)
    .reverse();
}
