import type { DatabaseSync } from 'node:sqlite';
import type { z } from 'zod';

/** One small value that outlasts the app, such as the recent folders. */
export class Preference<Value> {
  readonly #database: DatabaseSync;
  readonly #key: string;
  readonly #schema: z.ZodType<Value>;

  constructor(database: DatabaseSync, key: string, schema: z.ZodType<Value>) {
    this.#database = database;
    this.#key = key;
    this.#schema = schema;
  }

  get(): Value | undefined {
    const row = this.#database.prepare('SELECT value FROM preferences WHERE key = ?').get(this.#key);
    return row && this.#schema.safeParse(JSON.parse(String(row.value))).data;
  }

  set(value: Value): void {
    this.#database.prepare('INSERT OR REPLACE INTO preferences VALUES (?, ?)').run(this.#key, JSON.stringify(value));
  }

  delete(): void {
    this.#database.prepare('DELETE FROM preferences WHERE key = ?').run(this.#key);
  }
}
