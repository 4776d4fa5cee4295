import { basename, dirname, extname, parse } from 'node:path';
import { countOf } from '#shared/text.ts';
import { logError } from '../../../base/log.ts';
import { filterPaced } from '../../../base/pace.ts';
import { displayPath, isInside } from '../../../base/paths.ts';
import { endsInTime } from '../../../base/timeout.ts';
import { hasFiletype, languageOf } from '../languages.ts';
import { filesWithWords } from '../name-occurrences.ts';
import { followImports, type TextChange } from './follow-imports.ts';
import { ImportIndex } from './import-index.ts';
import { pythonImports } from './python-imports.ts';
import { typescriptImports } from './typescript-imports.ts';

const MAX_GUESSED = 30;
/** A change of these can alter the problems of any file. */
const SETTINGS = /^(?:package|[jt]sconfig.*|pyrightconfig)\.json$|^pyproject\.toml$/;

export interface Dependents {
  /** The nearest first, without the changed files themselves. */
  paths: string[];
  /** The files that still import one that is gone. */
  orphaned: string[];
  /** Why there may be more, in sentences. */
  doubts: string[];
}

/** Finds the files of a workspace in which a change may cause or mend problems. */
export class DependentsFinder {
  readonly #root: string;
  readonly #indexes: ImportIndex[];

  constructor(root: string) {
    this.#root = root;
    this.#indexes = [typescriptImports, pythonImports].map((syntax) => new ImportIndex(root, syntax));
  }

  /** Starts to read the imports that a change of these files will need. */
  prepare(paths: string[]): void {
    for (const index of new Set(paths.map((path) => this.#indexOf(path))))
      index?.update().catch((error: unknown) => logError('Reading imports', error));
  }

  /** `isChecked` tells the files that a server covers. */
  async find(
    changes: TextChange[],
    isChecked: (path: string) => boolean,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<Dependents> {
    const endsAt = performance.now() + waitMs;
    const inside = changes.filter(({ path }) => isInside(this.#root, path));
    const found: Dependents = { paths: [], orphaned: [], doubts: [] };
    const paths = inside.map(({ path }) => path);
    const changed = new Set(paths);
    const unchecked = paths.filter((path) => SETTINGS.test(basename(path)));
    for (const [index, own] of Map.groupBy(inside, ({ path }) => this.#indexOf(path))) {
      if (!index) continue;
      const isReady = await endsInTime(index.update(), { ms: Math.max(0, endsAt - performance.now()), signal });
      const { checked = [], other = [] } = Object.groupBy(own, ({ path }) => (isChecked(path) ? 'checked' : 'other'));
      // Such as a JSON file or a Vue component, of which no server can be shown the other side.
      unchecked.push(...other.map(({ path }) => path).filter((path) => index.importersOf(path).size > 0));
      const followed = isReady ? await followImports(index, checked, endsAt) : undefined;
      const reached = (followed?.paths ?? new Set<string>()).difference(changed);
      const typed = await filterPaced(reached, (path) => !index.isUntyped(path));
      found.paths = found.paths.concat(typed);
      if (typed.length < reached.size) {
        const untyped = countOf(reached.size - typed.length, 'dependent JavaScript file');
        found.doubts.push(`Without checkJs, ${untyped} cannot be checked.`);
      }
      found.orphaned = found.orphaned.concat([...(followed?.orphaned ?? [])]);
      if (!followed?.isComplete)
        found.doubts.push('Not all the files that depend on the change could be found in time.');
    }
    if (unchecked.length > 0) {
      const names = [...new Set(unchecked)].map((path) => displayPath(this.#root, path)).join(', ');
      found.doubts.push(`What the change of ${names} does to other files was not checked.`);
    }
    if (paths.some((path) => isChecked(path) && !this.#indexOf(path))) {
      found.paths.push(...(await this.guess(paths, isChecked, signal)));
      found.doubts.push('In this language, Lathe cannot find all the files that depend on a change.');
    }
    return found;
  }

  /** For languages whose imports Lathe cannot read: files that hold a changed file's name or, in Go, its package's. */
  async guess(paths: string[], isChecked: (path: string) => boolean, signal: AbortSignal): Promise<string[]> {
    const unread = paths.filter((path) => isChecked(path) && !this.#indexOf(path));
    if (unread.length === 0) return [];
    const nameOf = (path: string) =>
      languageOf(path) === 'go' || basename(path) === 'mod.rs' ? basename(dirname(path)) : parse(path).name;
    const search = { root: this.#root, path: this.#root, signal };
    // It fails only when it is stopped, or the project's folder is gone.
    const holding = await filesWithWords(search, unread.map(nameOf)).catch(() => []);
    const folders = new Set(unread.map(dirname));
    return holding
      .filter((path) => isChecked(path) && !this.#indexOf(path) && !paths.includes(path))
      .sort((a, b) => Number(folders.has(dirname(b))) - Number(folders.has(dirname(a))))
      .slice(0, MAX_GUESSED);
  }

  close(): void {
    for (const index of this.#indexes) index.close();
  }

  /** TypeScript can import JSON. */
  #indexOf(path: string): ImportIndex | undefined {
    if (extname(path) === '.json') return this.#indexes[0];
    return this.#indexes.find(({ syntax }) => hasFiletype(path, syntax.filetypes));
  }
}
