import type { DatabaseSync } from 'node:sqlite';
import type { RuleSubject } from '#shared/permissions.ts';
import { transaction } from './database.ts';
import { statementsOf } from './statements.ts';

/** One project's grants. One without a chat holds in all of them. */
export class GrantStore {
  readonly #database: DatabaseSync;
  readonly #sql: ReturnType<typeof statementsOf>;
  readonly #project: string;

  constructor(database: DatabaseSync, project: string) {
    this.#database = database;
    this.#sql = statementsOf(database);
    this.#project = project;
  }

  list(chatId?: string): { id: number; subject: RuleSubject; chatId?: string }[] {
    const select = this.#sql(
      'SELECT * FROM grants WHERE project = :project AND (:chat IS NULL OR chat_id IS NULL OR chat_id = :chat) ORDER BY id',
    );
    return select.all({ project: this.#project, chat: chatId ?? null }).map((row) => ({
      id: Number(row.id),
      subject: JSON.parse(String(row.subject)) as RuleSubject,
      chatId: row.chat_id?.toString(),
    }));
  }

  add(subjects: RuleSubject[], chatId: string | undefined): void {
    const insert = this.#sql(`
      INSERT INTO grants (project, chat_id, subject) SELECT :project, :chat, :subject
      WHERE NOT EXISTS (SELECT 1 FROM grants WHERE project = :project AND chat_id IS :chat AND subject = :subject)`);
    const scope = { project: this.#project, chat: chatId ?? null };
    transaction(this.#database, () => {
      for (const subject of subjects) insert.run({ ...scope, subject: JSON.stringify(subject) });
    });
  }

  /** False if there is no such grant. */
  change(id: number, subject: RuleSubject): boolean {
    const update = this.#sql('UPDATE grants SET subject = ? WHERE id = ? AND project = ?');
    return update.run(JSON.stringify(subject), id, this.#project).changes > 0;
  }

  remove(id: number): void {
    this.#sql('DELETE FROM grants WHERE id = ? AND project = ?').run(id, this.#project);
  }
}
