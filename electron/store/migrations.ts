import { CHANGE_TABLES } from './change-tables.ts';
import { DRAFT_TABLES } from './draft-tables.ts';
import { PERMISSION_TABLES } from './permission-tables.ts';
import { TRUST_TABLES } from './trust-tables.ts';

/** A store's format version is the number of these that it has been through. A released one never changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    title TEXT NOT NULL,
    mode TEXT NOT NULL,
    model TEXT,
    branch_of TEXT REFERENCES chats (id) ON DELETE SET NULL,
    updated_at INTEGER NOT NULL,
    context TEXT,
    queue TEXT
  );
  CREATE INDEX chats_by_project ON chats (project, updated_at);

  CREATE TABLE items (
    seq INTEGER PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    cost REAL DEFAULT 0,
    body TEXT NOT NULL,
    UNIQUE (chat_id, id)
  );
  CREATE INDEX items_by_chat ON items (chat_id, seq);
  CREATE INDEX items_by_kind ON items (chat_id, kind, seq);
  CREATE INDEX items_with_cost ON items (chat_id, cost) WHERE cost IS NOT 0;

  CREATE VIRTUAL TABLE item_text USING fts5 (text, tokenize = 'trigram');
  CREATE TRIGGER forget_item_text AFTER DELETE ON items BEGIN
    DELETE FROM item_text WHERE rowid = old.seq;
  END;

  CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  ${CHANGE_TABLES}${PERMISSION_TABLES}${TRUST_TABLES}${DRAFT_TABLES}`,
];
