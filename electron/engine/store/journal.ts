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
  doubt?: AuthorDoubt;
  /** The rewind or revert that made the change. */
  restoreId?: number;
}

/**
 * Why a change that was found after a command is not taken back by default. `uncertain`: somebody else may have made
 * it. `only-copy`: the file came from somewhere that snapshots do not cover.
 */
export type AuthorDoubt = 'uncertain' | 'only-copy';

export interface Move {
  from: string;
  to: string;
}

/** Where git's HEAD went. `from` is absent before a repository's first commit. */
export interface HeadMove {
  branch?: string;
  from?: string;
  to: string;
}

/** What a command did besides changing files. */
export interface CommandRecord extends Origin {
  text: string;
  moves: (Move & { inode: number })[];
  head?: HeadMove;
}

export interface Gap extends Origin {
  /** Absent when the whole snapshot is missing. */
  path?: string;
  reason: string;
}

const OF_TURNS = 'project = ? AND turn_id IN (SELECT value FROM json_each(?))';

const versionOf = (hash?: SQLOutputValue, mode?: SQLOutputValue) =>
  hash ? { hash: String(hash), mode: Number(mode) } : undefined;

const toEntry = (row: Record<string, SQLOutputValue>): Entry => ({
  turnId: String(row.turn_id),
  callId: String(row.call_id),
  source: row.source as Entry['source'],
  path: String(row.path),
  before: versionOf(row.before_hash, row.before_mode),
  after: versionOf(row.after_hash, row.after_mode),
  doubt: (row.doubt ?? undefined) as AuthorDoubt | undefined,
});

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
    const insert = this.#database.prepare('INSERT INTO file_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
    const columns = (version?: Version) => [version?.hash ?? null, version?.mode ?? null];
    const rows = transaction(this.#database, () =>
      entries.map(({ turnId, callId, source, path, before, after, doubt, restoreId }) =>
        insert.run(
          this.#project,
          turnId,
          callId,
          source,
          path,
          ...columns(before),
          ...columns(after),
          doubt ?? null,
          restoreId ?? null,
        ),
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
    return query.all(this.#project, JSON.stringify(turnIds)).map(toEntry);
  }

  /** Marks the present, for the methods that take a `position`. */
  position(): number {
    return Number(this.#database.prepare('SELECT max(seq) AS seq FROM file_changes').get()?.seq);
  }

  /** The changes with a known author that any Lathe process has recorded since. Oldest first. */
  certainSince(position: number): Entry[] {
    const query = this.#database.prepare(
      "SELECT * FROM file_changes WHERE seq > ? AND +project = ? AND doubt IS NULL AND source != 'view' ORDER BY seq",
    );
    return query.all(position, this.#project).map(toEntry);
  }

  /** Drops what other processes have recorded since as uncertain, where these entries name its author. */
  resolveDoubts(position: number, certain: Entry[]): void {
    const keyOf = (path: unknown, hash: unknown) => JSON.stringify([path, hash ?? null]);
    const known = new Set(certain.map(({ path, after }) => keyOf(path, after?.hash)));
    const rows = this.#database
      .prepare("SELECT seq, path, after_hash FROM file_changes WHERE seq > ? AND +project = ? AND doubt = 'uncertain'")
      .all(position, this.#project);
    const resolved = rows.filter((row) => known.has(keyOf(row.path, row.after_hash))).map(({ seq }) => seq);
    if (resolved.length === 0) return;
    this.#database
      .prepare('DELETE FROM file_changes WHERE seq IN (SELECT value FROM json_each(?))')
      .run(JSON.stringify(resolved));
  }

  /** What other turns are known to have done to these files, each with the title of its chat. Oldest first. */
  entriesOfOthers(turnIds: string[], paths: string[]): (Entry & { chatTitle: string })[] {
    const query = this.#database.prepare(
      `WITH turns AS MATERIALIZED (
         SELECT items.id, title, min(branch_of IS NOT NULL) FROM chats JOIN items ON chat_id = chats.id AND kind = 'user'
         GROUP BY items.id
       )
       SELECT file_changes.*, title FROM file_changes JOIN turns ON turns.id = turn_id
       WHERE project = ? AND turn_id NOT IN (SELECT value FROM json_each(?)) AND path IN (SELECT value FROM json_each(?))
         AND doubt IS NULL AND source IN ('tool', 'command') ORDER BY seq`,
    );
    const rows = query.all(this.#project, JSON.stringify(turnIds), JSON.stringify(paths));
    return rows.map((row) => ({ ...toEntry(row), chatTitle: String(row.title) }));
  }

  /** Makes it as if a rewind or revert had never touched these files. */
  forgetRestore(restoreId: number, paths: string[]): void {
    this.#database
      .prepare('DELETE FROM file_changes WHERE restore_id = ? AND path IN (SELECT value FROM json_each(?))')
      .run(restoreId, JSON.stringify(paths));
  }

  /** Replaces the call's earlier record. */
  setCommand({ turnId, callId, ...body }: CommandRecord): void {
    const key = [this.#project, turnId, callId];
    transaction(this.#database, () => {
      this.#database.prepare('DELETE FROM commands WHERE project = ? AND turn_id = ? AND call_id = ?').run(...key);
      this.#database.prepare('INSERT INTO commands VALUES (?, ?, ?, ?)').run(...key, JSON.stringify(body));
    });
  }

  /** Oldest first. */
  commands(turnIds: string[]): CommandRecord[] {
    const query = this.#database.prepare(`SELECT * FROM commands WHERE ${OF_TURNS} ORDER BY rowid`);
    return query.all(this.#project, JSON.stringify(turnIds)).map((row) => ({
      ...(JSON.parse(String(row.body)) as Omit<CommandRecord, keyof Origin>),
      turnId: String(row.turn_id),
      callId: String(row.call_id),
    }));
  }

  noteBranch(turnId: string, branch: string | undefined): void {
    if (!branch) return;
    this.#database.prepare('INSERT OR IGNORE INTO turn_branches VALUES (?, ?, ?)').run(this.#project, turnId, branch);
  }

  /** The git branches that these turns worked on. Oldest first. */
  branches(turnIds: string[]): string[] {
    const query = this.#database.prepare(`SELECT branch FROM turn_branches WHERE ${OF_TURNS} ORDER BY rowid`);
    return query.all(this.#project, JSON.stringify(turnIds)).map((row) => String(row.branch));
  }

  latestPaths(count: number): string[] {
    const query = this.#database.prepare('SELECT path FROM file_changes WHERE project = ? ORDER BY seq DESC LIMIT ?');
    return query.all(this.#project, count).map((row) => String(row.path));
  }

  writtenByTools(): string[] {
    const query = this.#database.prepare(
      "SELECT DISTINCT path FROM file_changes WHERE project = ? AND source = 'tool'",
    );
    return query.all(this.#project).map((row) => String(row.path));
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
    for (const table of ['file_changes', 'change_gaps', 'commands', 'turn_branches']) {
      const remove = this.#database.prepare(`DELETE FROM ${table} WHERE project = ? AND turn_id NOT IN (${kept})`);
      remove.run(this.#project, chatId);
    }
    const query = this.#database.prepare('SELECT before_hash, after_hash FROM file_changes WHERE project = ?');
    return new Set(query.all(this.#project).flatMap((row) => Object.values(row).map(String)));
  }
}
