import type { DatabaseSync } from 'node:sqlite';

/** A commit for the repository, under '', and for each submodule, under its path. */
export type Bases = Record<string, string>;

export interface WorktreeRecord {
  id: string;
  /** That of its first chat, for when the chat is gone. */
  title: string;
  /** Its top folder, and that of the user's checkout. */
  folder: string;
  usersFolder: string;
  /** Where its chats work: below the top, if the user opened a package by itself. */
  root: string;
  branch: string;
  /** The commit that its branch started at. */
  start: string;
  /** Set if the user picked a branch to start from. */
  startBranch?: string;
  /** What both sides had in common before any apply or update that the history still holds. */
  bases: Bases;
  /** While `making`, the folder holds nothing of worth. While `copying`, it lacks dependencies. */
  state: 'making' | 'copying' | 'ready' | 'removed';
  /** It has been removed or deleted before, so its files are the chat's work. */
  isRemade?: boolean;
  /** Part of its work was dropped in a review or set aside, so it is never forgotten unasked. */
  hasDropped?: boolean;
  /** What git does not hold, and was set aside when it was removed. Relative to its top. */
  kept: string[];
}

/** The worktrees of one project. */
export class WorktreeStore {
  readonly #database: DatabaseSync;
  readonly #project: string;

  constructor(database: DatabaseSync, project: string) {
    this.#database = database;
    this.#project = project;
  }

  /** The latest first. */
  list(): WorktreeRecord[] {
    const rows = this.#database
      .prepare('SELECT body FROM worktrees WHERE project = ? ORDER BY rowid DESC')
      .all(this.#project);
    return rows.map(({ body }) => JSON.parse(String(body)) as WorktreeRecord);
  }

  find(root: string): WorktreeRecord | undefined {
    const row = this.#database
      .prepare('SELECT body FROM worktrees WHERE root = ? AND project = ?')
      .get(root, this.#project);
    return row && (JSON.parse(String(row.body)) as WorktreeRecord);
  }

  add(record: WorktreeRecord): void {
    this.#database
      .prepare('INSERT INTO worktrees VALUES (?, ?, ?)')
      .run(record.root, this.#project, JSON.stringify(record));
  }

  change(root: string, change: Partial<WorktreeRecord>): void {
    this.#database
      .prepare('UPDATE worktrees SET body = json_patch(body, ?) WHERE root = ?')
      .run(JSON.stringify(change), root);
  }

  delete(root: string): void {
    this.#database.prepare('DELETE FROM worktrees WHERE root = ?').run(root);
  }
}
