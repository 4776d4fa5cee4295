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

  -- What happened to each file. A row belongs to a turn, not a chat, since a rewound chat shares its earlier turns.
  CREATE TABLE file_changes (
    seq INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    call_id TEXT NOT NULL,
    source TEXT NOT NULL,
    path TEXT NOT NULL,
    -- The hashes name files in the project's snapshot folder, and are NULL where the file did not exist.
    before_hash TEXT,
    before_mode INTEGER,
    after_hash TEXT,
    after_mode INTEGER
  );
  CREATE INDEX file_changes_by_turn ON file_changes (project, turn_id);

  -- What a command may have changed that cannot be restored. With no path, its whole snapshot is missing.
  CREATE TABLE change_gaps (
    project TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    call_id TEXT NOT NULL,
    path TEXT,
    reason TEXT NOT NULL
  );
  CREATE INDEX change_gaps_by_turn ON change_gaps (project, turn_id);

  CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    -- NULL for a grant that lasts beyond one chat.
    chat_id TEXT,
    subject TEXT NOT NULL
  );
  CREATE INDEX grants_by_project ON grants (project);

  CREATE TABLE activity (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX activity_by_project ON activity (project, id);

  CREATE TRIGGER forget_permissions AFTER DELETE ON chats BEGIN
    DELETE FROM grants WHERE chat_id = old.id;
    DELETE FROM activity WHERE chat_id = old.id;
  END;

  CREATE TABLE trust (project TEXT NOT NULL, item TEXT NOT NULL, PRIMARY KEY (project, item)) WITHOUT ROWID;
  -- What each crush.json forbade when it could last be read, in crush.json's own format.
  CREATE TABLE last_tightenings (file TEXT PRIMARY KEY, settings TEXT NOT NULL) WITHOUT ROWID;

  -- A row for each part of a draft, so that typing does not write its images again.
  CREATE TABLE drafts (
    project TEXT NOT NULL,
    -- A chat's id, or 'new'.
    key TEXT NOT NULL,
    part TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (project, key, part)
  );
  CREATE TRIGGER forget_drafts AFTER DELETE ON chats BEGIN
    DELETE FROM drafts WHERE project = old.project AND key = old.id;
  END;
  `,
  `
  -- The root that the chat works in. NULL stands for the project's own folder.
  ALTER TABLE chats ADD COLUMN workspace TEXT;
  -- How the sidebar marks the chat.
  ALTER TABLE chats ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE chats ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE chats ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;

  -- A rewind names the chat that goes on, and the branch that keeps what was rewound.
  UPDATE preferences
    SET value = json_set(json_remove(value, '$.successorId'), '$.chatId', value ->> 'successorId', '$.branchId', value ->> 'chatId')
    WHERE CASE WHEN key LIKE 'rewind:%' THEN value ->> 'successorId' IS NOT NULL END;

  -- Why a change that was found after a command may not be the command's to take back. NULL when it is.
  ALTER TABLE file_changes ADD COLUMN doubt TEXT;
  -- The row of restores that made the change.
  ALTER TABLE file_changes ADD COLUMN restore_id INTEGER;

  -- What a command did besides changing files, as JSON: its text, what it moved, and where it took git's HEAD.
  CREATE TABLE commands (
    project TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    call_id TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX commands_by_turn ON commands (project, turn_id);

  -- The git branches that were checked out when a turn changed files.
  CREATE TABLE turn_branches (
    project TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    branch TEXT NOT NULL,
    UNIQUE (project, turn_id, branch)
  );

  -- Each rewind, revert and the like, with what its undo needs as JSON.
  CREATE TABLE restores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    state TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE TRIGGER forget_restores AFTER DELETE ON chats BEGIN
    DELETE FROM restores WHERE chat_id = old.id;
  END;

  -- Format 1 kept only the latest rewind.
  INSERT INTO restores (project, chat_id, at, state, body)
    SELECT substr(key, 8), chats.id, updated_at, 'done', json_patch(
      json_object('kind', 'rewind', 'title', 'Rewind', 'files', value -> 'steps', 'moves', json_array()),
      json_object('branchId', value ->> 'branchId'))
    FROM preferences JOIN chats ON chats.id = CASE WHEN key LIKE 'rewind:%' THEN value ->> 'chatId' END;
  DELETE FROM preferences WHERE key LIKE 'rewind:%';

  -- Each worktree, by the root that its chats work in, with the rest as JSON. It can outlast them.
  CREATE TABLE worktrees (root TEXT PRIMARY KEY, project TEXT NOT NULL, body TEXT NOT NULL);

  -- Format 1 indexed only messages.
  INSERT OR REPLACE INTO item_text (rowid, text)
    SELECT seq, CASE
      WHEN kind = 'notice' THEN body ->> 'text'
      WHEN body ->> 'name' IN ('bash', 'job_output', 'job_kill') THEN concat_ws(char(10),
        CASE WHEN json_valid(body ->> 'arguments') THEN nullif(body ->> 'arguments' ->> 'description', body ->> 'title') END,
        body ->> 'title', body ->> '$.result.content')
      ELSE body ->> 'title' END
    FROM items WHERE CASE WHEN kind IN ('notice', 'call') THEN json_valid(body) END;

  -- Format 1 kept the offer of a second run under a command, long after it was answered.
  UPDATE items SET body = json_set(body, '$.verdict.reason', 'The sandbox may have stopped its first run.')
    WHERE CASE WHEN kind = 'call' AND json_valid(body) THEN body ->> '$.verdict.reason' LIKE '%Allowing runs it again%' END;

  -- Deleted text leaves the search index at once, instead of being marked as deleted.
  INSERT INTO item_text (item_text, rank) VALUES ('secure-delete', 1);
  INSERT INTO item_text (item_text) VALUES ('optimize');
  `,
];
