// What each crush.json forbade when it was last readable, as JSON. That stays in force while the file is broken, so that a
// typing error cannot lift a deny rule. The table's name, `last_tightenings`, means the same.
import type { DatabaseSync } from 'node:sqlite';

export function loadRestrictions(database: DatabaseSync, file: string): string | undefined {
  const row = database.prepare('SELECT settings FROM last_tightenings WHERE file = ?').get(file);
  return row && String(row.settings);
}

export function saveRestrictions(database: DatabaseSync, file: string, json: string): void {
  database.prepare('INSERT OR REPLACE INTO last_tightenings VALUES (?, ?)').run(file, json);
}
