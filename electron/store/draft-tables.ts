/** A row for each part of a draft, so that typing does not write its images again. */
export const DRAFT_TABLES = `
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
`;
