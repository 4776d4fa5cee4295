import type { DatabaseSync } from 'node:sqlite';
import type { ConfigProblem, FileOrigin } from '#shared/config.ts';
import { logError } from '../../base/log.ts';
import { isQuarantined } from '../../base/quarantine.ts';
import { decodeText } from '../../base/text.ts';
import { loadRestrictions, saveRestrictions } from '../store/restrictions.ts';
import { readBytes, stampOf } from './file.ts';
import { ConfigError, parseSettings, problemAt } from './parse.ts';
import { restrictionsOf } from './parts.ts';
import { fileSchema, type Settings } from './schema.ts';

const NO_RESTRICTIONS = JSON.stringify(restrictionsOf({}));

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
    if (!force && (stamp === this.#stamp || (!this.#stamp && isQuarantined(file)))) return false;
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
    return loadRestrictions(this.#database, this.origin.file) ?? NO_RESTRICTIONS;
  }

  #remember(): void {
    const restrictions = JSON.stringify(restrictionsOf(this.settings));
    if (restrictions === this.#recall()) return;
    try {
      saveRestrictions(this.#database, this.origin.file, restrictions);
    } catch (error) {
      // A full disk must not keep new settings from applying.
      logError('Saving what crush.json forbids', error);
    }
  }
}
