import type { StatementSync } from 'node:sqlite';
import { GRANT_ID_PREFIX, type Rule, type RuleSubject } from '#shared/permissions.ts';
import type { ProjectContext } from '../../base/context.ts';
import { transaction } from '../store/database.ts';

const rowOf = (id: string) => Number(id.slice(GRANT_ID_PREFIX.length));

/** What "Allow all" has remembered in one project. Read from the store each time, as `lathe run` shares it. */
export class Grants {
  readonly #context: ProjectContext;
  #select: StatementSync | undefined;

  constructor(context: ProjectContext) {
    this.#context = context;
  }

  /** Those that hold in one chat, or all of them. */
  list(chatId?: string): Rule[] {
    this.#select ??= this.#context.database.prepare(
      'SELECT * FROM grants WHERE project = :root AND (:chat IS NULL OR chat_id IS NULL OR chat_id = :chat) ORDER BY id',
    );
    return this.#select.all({ root: this.#context.projectRoot, chat: chatId ?? null }).map((row) => ({
      id: `${GRANT_ID_PREFIX}${String(row.id)}`,
      effect: 'allow',
      subject: JSON.parse(String(row.subject)) as RuleSubject,
      origin: row.chat_id === null ? { kind: 'grant' } : { kind: 'grant', chatId: String(row.chat_id) },
    }));
  }

  add(subjects: RuleSubject[], chatId: string | undefined): void {
    const { database, projectRoot: root } = this.#context;
    const insert = database.prepare(`
      INSERT INTO grants (project, chat_id, subject) SELECT :root, :chat, :subject
      WHERE NOT EXISTS (SELECT 1 FROM grants WHERE project = :root AND chat_id IS :chat AND subject = :subject)`);
    transaction(database, () => {
      for (const subject of subjects) insert.run({ root, chat: chatId ?? null, subject: JSON.stringify(subject) });
    });
    this.#announce();
  }

  change(id: string, subject: RuleSubject): void {
    const { database, projectRoot: root } = this.#context;
    const update = database.prepare('UPDATE grants SET subject = ? WHERE id = ? AND project = ?');
    if (update.run(JSON.stringify(subject), rowOf(id), root).changes === 0) throw new Error('That grant was revoked.');
    this.#announce();
  }

  revoke(id: string): void {
    this.#context.database
      .prepare('DELETE FROM grants WHERE id = ? AND project = ?')
      .run(rowOf(id), this.#context.projectRoot);
    this.#announce();
  }

  #announce(): void {
    this.#context.emit('permissions.changed', 'grants');
  }
}
