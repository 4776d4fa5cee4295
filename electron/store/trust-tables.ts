export const TRUST_TABLES = `
  CREATE TABLE trust (project TEXT NOT NULL, item TEXT NOT NULL, PRIMARY KEY (project, item)) WITHOUT ROWID;
  -- What each crush.json forbade when it could last be read, in crush.json's own format.
  CREATE TABLE last_tightenings (file TEXT PRIMARY KEY, settings TEXT NOT NULL) WITHOUT ROWID;
`;
