import type { DatabaseSync } from 'node:sqlite';
import type { ConfigProblem, FileOrigin } from '#shared/config.ts';
import { logError } from '../../base/log.ts';
import { isQuarantined } from '../../base/quarantine.ts';
import { decodeText } from '../../base/text.ts';
import { loadRestrictions, saveRestrictions } from '../store/restrictions.ts';
import { readBytes, stampOf } from './file.ts';
import { formatOf } from './lookup.ts';
import { parseMcpFile } from './mcp-file.ts';
import { ConfigError, type Parsed, parseSettings, problemAt } from './parse.ts';
import { restrictionsOf } from './parts.ts';
import { fileSchema, type Settings } from './schema.ts';

const NO_RESTRICTIONS = JSON.stringify(restrictionsOf({}));

/** One place where a settings file may be, and the last good settings seen there. */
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
    const { file } = this.origin;
    const stamp = stampOf(file);
    if (!force && (stamp === this.#stamp || (!this.#stamp && isQuarantined(file)))) return false;
    this.#stamp = stamp;
    try {
      this.read(stamp && decodeText(readBytes(file)));
    } catch (error) {
      this.reject(error);
    }
    return true;
  }

  protected read(text: string): void {
    const { file, scope } = this.origin;
    const { settings, notes } = (formatOf(file) === '.mcp.json' ? parseMcpFile : parseSettings)(file, text);
    if (scope === 'project' && settings.lathe?.bans) {
      notes.push(problemAt(file, undefined, '"lathe.bans" counts only in your own crush.json. Use "lathe.deny" here.'));
    }
    this.text = text;
    this.accept({ settings, notes });
  }

  protected accept({ settings, notes }: Parsed): void {
    [this.settings, this.notes, this.problem] = [settings, notes, undefined];
    this.#wasRead = true;
    this.#remember();
  }

  protected reject(error: unknown): void {
    if (!(error instanceof ConfigError)) throw error;
    // Only the other files can forbid what a third allows, so a broken .mcp.json need not stop anything.
    if (formatOf(this.origin.file) === '.mcp.json') this.notes = [error.problem];
    else this.problem = error.problem;
    this.keepLastGood();
  }

  protected keepLastGood(): void {
    if (!this.#wasRead) this.settings = this.lastRestrictions();
  }

  protected lastRestrictions(): Settings {
    return fileSchema.safeParse(JSON.parse(this.#recall())).data ?? {};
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
