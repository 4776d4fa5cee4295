import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { JsonObject } from '#shared/json.ts';
import type { Entry, HeadMove, Move, Version } from './journal.ts';

/** One file, from what the disk holds to what it should. */
export interface FileStep {
  path: string;
  from?: Version;
  to?: Version;
  /** The turn under which the journal records the step. */
  turnId?: string;
  /** What the journal records instead of the step itself. */
  entries?: Entry[];
}

/** Something that replaces files for the user, with all that its undo needs. */
export interface NewRestore {
  chatId: string;
  kind: 'rewind' | 'revert' | 'undo' | 'apply' | 'update' | 'discard';
  /** Names it in the history, as a noun: "Revert of cart.ts". */
  title: string;
  files: FileStep[];
  moves: Move[];
  head?: Required<HeadMove>;
  /** The branch that keeps the chat as it was. */
  branchId?: string;
  /** The git branch that was checked out. */
  gitBranch?: string;
  /** Whatever else its kind needs for the undo. */
  details?: JsonObject;
}

export interface Restore extends NewRestore {
  id: number;
  /** The workspace whose files it replaced. */
  root: string;
  at: number;
  state: 'started' | 'done' | 'undoing' | 'partly-undone' | 'undone';
}

const toRestore = (row: Record<string, SQLOutputValue>): Restore => ({
  ...(JSON.parse(String(row.body)) as NewRestore),
  id: Number(row.id),
  root: String(row.project),
  chatId: String(row.chat_id),
  at: Number(row.at),
  state: row.state as Restore['state'],
});

/** The history of rewinds, reverts and the like. An entry goes when its chat is deleted. */
export class RestoreStore {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  start(root: string, { chatId, ...body }: NewRestore): Restore {
    const insert = this.#database.prepare("INSERT INTO restores VALUES (NULL, ?, ?, ?, 'started', ?) RETURNING *");
    return toRestore(insert.get(root, chatId, Date.now(), JSON.stringify(body))!);
  }

  update({ id, root: _root, chatId: _chatId, at: _at, state, ...body }: Restore): void {
    this.#database.prepare('UPDATE restores SET state = ?, body = ? WHERE id = ?').run(state, JSON.stringify(body), id);
  }

  /** Only an entry of one of the project's chats can be named. */
  get(id: number, projectRoot: string): Restore {
    const row = this.#database
      .prepare('SELECT * FROM restores WHERE id = ? AND chat_id IN (SELECT id FROM chats WHERE project = ?)')
      .get(id, projectRoot);
    if (!row) throw new Error('That is no longer in the history.');
    return toRestore(row);
  }

  /** The latest first. */
  headings(chatId: string): (Pick<Restore, 'id' | 'root' | 'at' | 'state' | 'title'> & { fileCount: number })[] {
    const query = this.#database.prepare(
      `SELECT id, project, at, state, body ->> 'title' AS title,
         json_array_length(body, '$.files') + json_array_length(body, '$.moves') AS files
       FROM restores WHERE chat_id = ? ORDER BY id DESC`,
    );
    return query.all(chatId).map((row) => ({
      id: Number(row.id),
      root: String(row.project),
      at: Number(row.at),
      state: row.state as Restore['state'],
      title: String(row.title),
      fileCount: Number(row.files),
    }));
  }

  inStates(root: string, states: Restore['state'][]): Restore[] {
    return this.#database
      .prepare('SELECT * FROM restores WHERE project = ? AND state IN (SELECT value FROM json_each(?)) ORDER BY id')
      .all(root, JSON.stringify(states))
      .map(toRestore);
  }

  forget(id: number): void {
    this.#database.prepare('DELETE FROM restores WHERE id = ?').run(id);
  }

  forgetAll(root: string): void {
    this.#database.prepare('DELETE FROM restores WHERE project = ?').run(root);
  }
}
