export const CHANGE_TABLES = `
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
`;
