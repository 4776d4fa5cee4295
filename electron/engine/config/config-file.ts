import type { DatabaseSync } from 'node:sqlite';
import type { ConfigProblem, FileOrigin } from '#shared/config.ts';
import { decodeText } from '../../base/text.ts';
import { readBytes, stampOf } from './file.ts';
import { ConfigError, parseSettings, problemAt } from './parse.ts';
import { tighteningsOf } from './parts.ts';
import { fileSchema, type Settings } from './schema.ts';

const NO_TIGHTENINGS = JSON.stringify(tighteningsOf({}));

/** One place where a crush.json may be, and the last good settings seen there. */
export class ConfigFile {
  readonly origin: FileOrigin;
  text = '';
  settings: Settings = {};
  problem: ConfigProblem | undefined;
  notes: ConfigProblem[] = [];
  readonly #database: DatabaseSync;
  #stamp = '';
  #wasRead = false;

  constructor(origin: FileOrigin, database: DatabaseSync) {
    this.origin = origin;
    this.#database = database;
  }

  /** Reads the file if it may have changed, and says whether it did so. */
  refresh({ force = false } = {}): boolean {
    const { file, scope } = this.origin;
    const stamp = stampOf(file);
    if (stamp === this.#stamp && !force) return false;
    this.#stamp = stamp;
    try {
      const text = stamp && decodeText(readBytes(file));
      const { settings, notes } = parseSettings(file, text);
      if (scope === 'project' && settings.lathe?.bans) {
        notes.push(
          problemAt(file, undefined, '"lathe.bans" counts only in your own crush.json. Use "lathe.deny" here.'),
        );
      }
      [this.text, this.settings, this.notes, this.problem] = [text, settings, notes, undefined];
      this.#wasRead = true;
      this.#remember();
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.problem = error.problem;
      if (!this.#wasRead) this.settings = fileSchema.safeParse(JSON.parse(this.#recall())).data ?? {};
    }
    return true;
  }

  #recall(): string {
    const row = this.#database.prepare('SELECT settings FROM last_tightenings WHERE file = ?').get(this.origin.file);
    return row ? String(row.settings) : NO_TIGHTENINGS;
  }

  #remember(): void {
    const tightenings = JSON.stringify(tighteningsOf(this.settings));
    if (tightenings === this.#recall()) return;
    try {
      this.#database
        .prepare('INSERT OR REPLACE INTO last_tightenings VALUES (?, ?)')
        .run(this.origin.file, tightenings);
    } catch {
      // A full disk must not keep new settings from applying.
    }
  }
}
