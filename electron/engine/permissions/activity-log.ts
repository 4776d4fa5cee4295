import type { StatementSync } from 'node:sqlite';
import type { ActivityEntry } from '#shared/permissions.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import type { ProjectContext } from '../../base/context.ts';

export const MAX_ENTRIES = 2000;
const PRUNE_EVERY = 200;
const MAX_TITLE_LENGTH = 500;

type Body = Omit<ActivityEntry, 'id' | 'chatId' | 'at'>;

/** The latest calls of one project, each with what decided it. */
export class ActivityLog {
  readonly #context: ProjectContext;
  #insert: StatementSync | undefined;
  #added = 0;
  #hasWarned = false;

  constructor(context: ProjectContext) {
    this.#context = context;
  }

  add({ tool, title, answer, verdict: { outcome, basis, reason, ruleId } }: Body, chatId: string): void {
    const { database, projectRoot: root } = this.#context;
    const body: Body = {
      tool,
      title: ellipsize(title, MAX_TITLE_LENGTH),
      answer,
      verdict: { outcome, basis, reason, ruleId },
    };
    try {
      this.#insert ??= database.prepare('INSERT INTO activity (project, chat_id, at, body) VALUES (?, ?, ?, ?)');
      this.#insert.run(root, chatId, Date.now(), JSON.stringify(body));
      if (this.#added++ % PRUNE_EVERY === 0) this.#prune();
      this.#context.emit('permissions.changed', 'activity');
    } catch (error) {
      // A full disk must not fail the call that was only being logged.
      if (!this.#hasWarned) this.#context.warn(`The activity log could not be written: ${messageOf(error)}`);
      this.#hasWarned = true;
    }
  }

  /** The newest first. */
  list(): ActivityEntry[] {
    const select = this.#context.database.prepare('SELECT * FROM activity WHERE project = ? ORDER BY id DESC LIMIT ?');
    return select.all(this.#context.projectRoot, MAX_ENTRIES).map((row) => ({
      ...(JSON.parse(String(row.body)) as Body),
      id: Number(row.id),
      chatId: String(row.chat_id),
      at: Number(row.at),
    }));
  }

  clear(): void {
    this.#context.database.prepare('DELETE FROM activity WHERE project = ?').run(this.#context.projectRoot);
    this.#context.emit('permissions.changed', 'activity');
  }

  #prune(): void {
    const oldest = 'SELECT id FROM activity WHERE project = :root ORDER BY id DESC LIMIT 1 OFFSET :kept';
    this.#context.database
      .prepare(`DELETE FROM activity WHERE project = :root AND id <= (${oldest})`)
      .run({ root: this.#context.projectRoot, kept: MAX_ENTRIES });
  }
}
