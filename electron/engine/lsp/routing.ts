import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../base/paths.ts';
import type { ServerSpec } from './known-servers.ts';
import { hasFiletype } from './languages.ts';
import { venvIn } from './virtualenv.ts';

export interface Route {
  spec: ServerSpec;
  /** The folder that the server is started in. */
  root: string;
}

export const takesFile = (spec: Pick<ServerSpec, 'filetypes'>, path: string): boolean =>
  !spec.filetypes || hasFiletype(path, spec.filetypes);

const holds = (folder: string, marker: string) =>
  marker.includes('*') ? globSync(marker, { cwd: folder }).length > 0 : existsSync(join(folder, marker));

/** Finds the servers of files. It remembers what it saw on disk, so one serves one request. */
export class Router {
  readonly #project: string;
  readonly #specs: ServerSpec[];
  readonly #marked = new Map<string, string | undefined>();
  readonly #withVenv = new Map<string, string>();

  constructor(project: string, specs: ServerSpec[]) {
    this.#project = project;
    this.#specs = specs;
  }

  /** Servers that crush.json names for a type of file take the place of the one that Lathe would pick. */
  routes(path: string): Route[] {
    if (path === this.#project || !isInside(this.#project, path)) return [];
    const routes = this.#specs.flatMap((spec) => {
      if (!takesFile(spec, path)) return [];
      const marked = this.#outermostMarked(spec, dirname(path));
      if (!marked && spec.configured?.rootMarkers?.length) return [];
      const root = marked ?? this.#project;
      return [{ spec, root: spec.family === 'pyright' ? this.#nearestWithVenv(dirname(path), root) : root }];
    });
    const isReplaced = routes.some(({ spec }) => spec.configured && spec.filetypes);
    return isReplaced ? routes.filter(({ spec }) => spec.configured) : routes;
  }

  /** One pyright has one interpreter, so a folder with a virtualenv of its own gets a server of its own. */
  #nearestWithVenv(folder: string, root: string): string {
    const key = `${root}\0${folder}`;
    const found =
      this.#withVenv.get(key) ??
      (folder === root || venvIn(folder) ? folder : this.#nearestWithVenv(dirname(folder), root));
    this.#withVenv.set(key, found);
    return found;
  }

  /** The outermost, so that the packages of a workspace share one server. */
  #outermostMarked(spec: ServerSpec, folder: string): string | undefined {
    const key = `${spec.name}\0${folder}`;
    if (!this.#marked.has(key)) {
      const above = folder === this.#project ? undefined : this.#outermostMarked(spec, dirname(folder));
      this.#marked.set(key, above ?? (spec.rootMarkers.some((marker) => holds(folder, marker)) ? folder : undefined));
    }
    return this.#marked.get(key);
  }
}
