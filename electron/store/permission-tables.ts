export const PERMISSION_TABLES = `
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
`;
