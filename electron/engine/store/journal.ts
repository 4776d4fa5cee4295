import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import { transaction } from './database.ts';

/** A file's content, by its hash. */
export interface Version {
  hash: string;
  /** As `stat` gives it, with the file's type. */
  mode: number;
}

export interface Origin {
  turnId: string;
  callId: string;
}

export interface Entry extends Origin {
  /**
   * `restore` is the user's revert or rewind, filed under the last turn that touched the file.
   * `view` records a revert for the view of the one turn or call in which it was made, and for nothing else.
   */
  source: 'tool' | 'command' | 'restore' | 'view';
  path: string;
  before?: Version;
  after?: Version;
}

export interface Gap extends Origin {
  /** Absent when the whole snapshot is missing. */
  path?: string;
  reason: string;
}

const OF_TURNS = 'project = ? AND turn_id IN (SELECT value FROM json_each(?))';

const versionOf = (hash?: SQLOutputValue, mode?: SQLOutputValue) =>
  hash ? { hash: String(hash), mode: Number(mode) } : undefined;

/** A project's record of what each turn did to its files. */
export class Journal {
  readonly #database: DatabaseSync;
  readonly #project: string;

  constructor(database: DatabaseSync, project: string) {
    this.#database = database;
    this.#project = project;
  }

  /** Returns the function that takes the entries out again. */
  add(entries: Entry[]): () => void {
    const insert = this.#database.prepare(
      'INSERT INTO file_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)',
    );
    const columns = (version?: Version) => [version?.hash ?? null, version?.mode ?? null];
    const rows = transaction(this.#database, () =>
      entries.map(({ turnId, callId, source, path, before, after }) =>
        insert.run(this.#project, turnId, callId, source, path, ...columns(before), ...columns(after)),
      ),
    );
    return () => {
      const remove = this.#database.prepare('DELETE FROM file_changes WHERE seq = ?');
      for (const row of rows) remove.run(row.lastInsertRowid);
    };
  }

  /** Oldest first. */
  entries(turnIds: string[]): Entry[] {
    const query = this.#database.prepare(`SELECT * FROM file_changes WHERE ${OF_TURNS} ORDER BY seq`);
    return query.all(this.#project, JSON.stringify(turnIds)).map((row) => ({
      turnId: String(row.turn_id),
      callId: String(row.call_id),
      source: row.source as Entry['source'],
      path: String(row.path),
      before: versionOf(row.before_hash, row.before_mode),
      after: versionOf(row.after_hash, row.after_mode),
    }));
  }

  latestPaths(count: number): string[] {
    const query = this.#database.prepare('SELECT path FROM file_changes WHERE project = ? ORDER BY seq DESC LIMIT ?');
    return query.all(this.#project, count).map((row) => String(row.path));
  }

  /** Replaces what is known to be missing of one call. */
  setGaps({ turnId, callId }: Origin, gaps: Pick<Gap, 'path' | 'reason'>[]): void {
    const key = [this.#project, turnId, callId];
    transaction(this.#database, () => {
      this.#database.prepare('DELETE FROM change_gaps WHERE project = ? AND turn_id = ? AND call_id = ?').run(...key);
      const insert = this.#database.prepare('INSERT INTO change_gaps VALUES (?, ?, ?, ?, ?)');
      for (const { path, reason } of gaps) insert.run(...key, path ?? null, reason);
    });
  }

  gaps(turnIds: string[]): Gap[] {
    const query = this.#database.prepare(`SELECT * FROM change_gaps WHERE ${OF_TURNS} ORDER BY rowid`);
    return query.all(this.#project, JSON.stringify(turnIds)).map((row) => ({
      turnId: String(row.turn_id),
      callId: String(row.call_id),
      path: row.path ? String(row.path) : undefined,
      reason: String(row.reason),
    }));
  }

  /** Drops the turns that no other chat has, and returns the hashes that are still needed. */
  forgetChat(chatId: string): Set<string> {
    const kept = "SELECT id FROM items WHERE kind = 'user' AND chat_id != ?";
    for (const table of ['file_changes', 'change_gaps']) {
      const remove = this.#database.prepare(`DELETE FROM ${table} WHERE project = ? AND turn_id NOT IN (${kept})`);
      remove.run(this.#project, chatId);
    }
    const query = this.#database.prepare('SELECT before_hash, after_hash FROM file_changes WHERE project = ?');
    return new Set(query.all(this.#project).flatMap((row) => Object.values(row).map(String)));
  }
}
