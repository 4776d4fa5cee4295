import type { DatabaseSync } from 'node:sqlite';
import type { ActivityEntry } from '#shared/permissions.ts';
import { statementsOf } from './statements.ts';

export const MAX_ENTRIES = 2000;
const PRUNE_EVERY = 200;

export type ActivityBody = Omit<ActivityEntry, 'id' | 'chatId' | 'at'>;

/** The latest entries of one project's activity log. */
export class ActivityStore {
  readonly #sql: ReturnType<typeof statementsOf>;
  readonly #project: string;
  #added = 0;

  constructor(database: DatabaseSync, project: string) {
    this.#sql = statementsOf(database);
    this.#project = project;
  }

  add(body: ActivityBody, chatId: string): void {
    const insert = this.#sql('INSERT INTO activity (project, chat_id, at, body) VALUES (?, ?, ?, ?)');
    insert.run(this.#project, chatId, Date.now(), JSON.stringify(body));
    if (this.#added++ % PRUNE_EVERY !== 0) return;
    const firstTooOld = 'SELECT id FROM activity WHERE project = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2';
    this.#sql(`DELETE FROM activity WHERE project = ?1 AND id <= (${firstTooOld})`).run(this.#project, MAX_ENTRIES);
  }

  /** The newest first. */
  list(): ActivityEntry[] {
    const select = this.#sql('SELECT * FROM activity WHERE project = ? ORDER BY id DESC LIMIT ?');
    return select.all(this.#project, MAX_ENTRIES).map((row) => ({
      ...(JSON.parse(String(row.body)) as ActivityBody),
      id: Number(row.id),
      chatId: String(row.chat_id),
      at: Number(row.at),
    }));
  }

  clear(): void {
    this.#sql('DELETE FROM activity WHERE project = ?').run(this.#project);
  }
}
