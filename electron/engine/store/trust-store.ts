import type { DatabaseSync } from 'node:sqlite';
import { transaction } from './database.ts';

/** What the user has agreed to in one project. */
export class TrustStore {
  readonly #database: DatabaseSync;
  readonly #project: string;
  readonly #items: Set<string>;

  constructor(database: DatabaseSync, project: string) {
    this.#database = database;
    this.#project = project;
    const rows = database.prepare('SELECT item FROM trust WHERE project = ?').all(project);
    this.#items = new Set(rows.map((row) => String(row.item)));
  }

  has(item: string): boolean {
    return this.#items.has(item);
  }

  add(items: string[]): void {
    this.#runForEach('INSERT OR IGNORE INTO trust VALUES (?, ?)', items);
    for (const item of items) this.#items.add(item);
  }

  /** Everything, unless told which. */
  remove(items = [...this.#items]): void {
    this.#runForEach('DELETE FROM trust WHERE project = ? AND item = ?', items);
    for (const item of items) this.#items.delete(item);
  }

  #runForEach(sql: string, items: string[]): void {
    const statement = this.#database.prepare(sql);
    transaction(this.#database, () => items.forEach((item) => statement.run(this.#project, item)));
  }
}
