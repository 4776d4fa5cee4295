import { existsSync } from 'node:fs';
import type { KnownProblems } from '#shared/api/lsp.ts';
import type { Diagnostic } from '#shared/diagnostics.ts';
import { byImportance, type Findings } from './findings.ts';

const MAX_LISTED = 1000;

type Files = Map<string, { items: Diagnostic[]; revision?: symbol }>;

/** Each server's latest diagnostics for each saved file, for the Problems tab. Those of proposed edits never get here. */
export class ProblemList {
  readonly #byServer = new Map<string, Files>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  snapshot(): KnownProblems {
    const files = [...this.#byServer.values()].flatMap((known) => [...known]);
    const items = files.flatMap(([, file]) => file.items).sort(byImportance);
    const errors = items.filter(({ severity }) => severity === 'error').length;
    const checkedFiles = new Set(files.map(([path]) => path)).size;
    return { items: items.slice(0, MAX_LISTED), errors, warnings: items.length - errors, checkedFiles };
  }

  /** The files that had problems when they were last checked. */
  troubledFiles(): Set<string> {
    const files = [...this.#byServer.values()].flatMap((known) => [...known]);
    return new Set(files.flatMap(([path, { items }]) => (items.length > 0 ? path : [])));
  }

  has(path: string): boolean {
    return this.#byServer.values().some((files) => files.has(path));
  }

  record(serverId: string, findings: Findings): void {
    const files = this.#filesOf(serverId);
    const differs = [...findings].some(
      ([path, { items }]) => JSON.stringify(files.get(path)?.items) !== JSON.stringify(items),
    );
    for (const [path, { items, revision }] of findings) files.set(path, { items, revision });
    if (differs) this.#onChange();
  }

  /**
   * The files to check again at this revision: those that are open or had problems.
   * The others no longer count as checked, since a change may have broken them.
   */
  takeOutdated(serverId: string, revision: symbol, openPaths: string[]): string[] {
    const files = this.#filesOf(serverId);
    const count = files.size;
    const outdated = [...new Set([...openPaths, ...files.keys()])].filter(
      (path) => files.get(path)?.revision !== revision,
    );
    const wanted = new Set(
      outdated.filter((path) => (openPaths.includes(path) || files.get(path)?.items.length) && existsSync(path)),
    );
    for (const path of outdated) if (!wanted.has(path)) files.delete(path);
    if (files.size < count) this.#onChange();
    return [...wanted];
  }

  retainServers(ids: string[]): void {
    const gone = [...this.#byServer.keys()].filter((id) => !ids.includes(id));
    for (const id of gone) this.#byServer.delete(id);
    if (gone.length > 0) this.#onChange();
  }

  #filesOf(serverId: string): Files {
    const files: Files = this.#byServer.get(serverId) ?? (new Map() as Files);
    this.#byServer.set(serverId, files);
    return files;
  }
}
