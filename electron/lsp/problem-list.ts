import type { Diagnostic } from '#shared/diagnostics.ts';
import type { KnownProblems } from '#shared/ipc/lsp.ts';
import { byImportance, type Findings } from './findings.ts';

const MAX_LISTED = 1000;

/** What each server last said of each saved file, for the Problems tab. Overlays never get here. */
export class ProblemList {
  readonly #byServer = new Map<string, Map<string, Diagnostic[]>>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get paths(): string[] {
    return this.#files().map(([path]) => path);
  }

  get troubledPaths(): string[] {
    return this.#files().flatMap(([path, items]) => (items.length > 0 ? [path] : []));
  }

  snapshot(): KnownProblems {
    const items = this.#files()
      .flatMap(([, found]) => found)
      .sort(byImportance);
    return {
      items: items.slice(0, MAX_LISTED),
      omitted: Math.max(0, items.length - MAX_LISTED),
      checkedFiles: new Set(this.paths).size,
    };
  }

  record(serverId: string, findings: Findings): void {
    const files = this.#byServer.get(serverId) ?? new Map<string, Diagnostic[]>();
    this.#byServer.set(serverId, files);
    const changed = [...findings].filter(
      ([path, { items }]) => JSON.stringify(files.get(path)) !== JSON.stringify(items),
    );
    for (const [path, { items }] of changed) files.set(path, items);
    if (changed.length > 0) this.#onChange();
  }

  retain(isWanted: (serverId: string, path: string) => boolean): void {
    const count = this.paths.length;
    for (const [serverId, files] of this.#byServer) {
      for (const path of files.keys()) if (!isWanted(serverId, path)) files.delete(path);
    }
    if (this.paths.length < count) this.#onChange();
  }

  #files(): [string, Diagnostic[]][] {
    return [...this.#byServer.values()].flatMap((files) => [...files]);
  }
}
