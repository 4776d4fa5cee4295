import { dirname } from 'node:path';
import { pacer } from '../../../base/pace.ts';
import { isInside } from '../../../base/paths.ts';
import { readSourceNow } from '../disk.ts';
import { hasFiletype, languageOf } from '../languages.ts';
import { type DiskChange, DiskScanner } from '../scanner.ts';
import { type Alias, aliasesIn, checksJs, isManifest, keysOfFile, keysOfImport } from './import-keys.ts';
import type { ImportSyntax } from './outline.ts';

/** Who imports what, among a workspace's files of one language. It owes nothing to a server, or to what is open in one. */
export class ImportIndex {
  readonly syntax: ImportSyntax;
  readonly #scanner: DiskScanner;
  readonly #specifiers = new Map<string, string[]>();
  readonly #importers = new Map<string, Set<string>>();
  readonly #manifests = new Map<string, Alias[]>();
  /** The manifests that turn on `checkJs`. */
  readonly #checkingJs = new Set<string>();
  #aliases: Alias[] = [];
  /** The keys of the specifiers that are not relative, each of which would be tried on every alias. */
  readonly #keys = new Map<string, string[]>();
  #updated?: Promise<void>;
  #isClosed = false;

  constructor(root: string, syntax: ImportSyntax) {
    this.syntax = syntax;
    const spec = { name: 'imports', filetypes: syntax.filetypes, rootMarkers: [], programs: [], args: [] };
    this.#scanner = new DiskScanner({ spec, root }, root);
  }

  /** The source files that are not ignored. */
  get files(): Iterable<string> {
    return this.#specifiers.keys();
  }

  /** False in a workspace with more folders than are scanned. */
  get isComplete(): boolean {
    return this.#scanner.isComplete;
  }

  /** Reads every file the first time, and later those that changed. */
  update(): Promise<void> {
    const askedAt = performance.now();
    const catchUp = async () => this.#take(await this.#scanner.changes(askedAt));
    // A failure was reported to the caller who met it.
    return (this.#updated =
      this.#updated?.then(catchUp, catchUp) ?? this.#scanner.start().then((files) => this.#take(files)));
  }

  importersOf(path: string): Set<string> {
    return new Set(keysOfFile(path).flatMap((key) => [...(this.#importers.get(key) ?? [])]));
  }

  /** Unless it is asked to, TypeScript finds only syntax errors in JavaScript, and no other file can cause those. */
  isUntyped(path: string): boolean {
    return (
      languageOf(path).startsWith('javascript') &&
      !this.#checkingJs.values().some((manifest) => isInside(dirname(manifest), path)) &&
      !readSourceNow(path)?.includes('@ts-check')
    );
  }

  keysOf(specifier: string, importer: string): string[] {
    const keys = this.#keys.get(specifier) ?? keysOfImport(specifier, importer, this.#aliases);
    if (!specifier.startsWith('.')) this.#keys.set(specifier, keys);
    return keys;
  }

  close(): void {
    this.#isClosed = true;
    this.#scanner.close();
  }

  async #take(changes: DiskChange[]): Promise<void> {
    const pace = pacer();
    const textOf = (path: string) => (this.#scanner.isIgnored(path) ? undefined : readSourceNow(path));
    for (const { path } of changes.filter((change) => isManifest(change.path))) {
      await pace();
      const text = textOf(path) ?? '';
      this.#manifests.set(path, aliasesIn(path, text));
      if (checksJs(text)) this.#checkingJs.add(path);
      else this.#checkingJs.delete(path);
    }
    const aliases = [...this.#manifests.values()].flat();
    if (JSON.stringify(aliases) !== JSON.stringify(this.#aliases)) {
      this.#aliases = aliases;
      this.#keys.clear();
      this.#importers.clear();
      for (const path of this.files) {
        await pace();
        this.#link(path);
      }
    }
    for (const { path } of changes) {
      await pace();
      if (this.#isClosed || !hasFiletype(path, this.syntax.filetypes)) continue;
      for (const key of this.#keysIn(path)) this.#importers.get(key)?.delete(path);
      const text = textOf(path);
      if (text === undefined) this.#specifiers.delete(path);
      // A piece of a string keeps all of it in memory, so the pieces are copied.
      else this.#specifiers.set(path, structuredClone(this.syntax.specifiersIn(text)));
      this.#link(path);
    }
  }

  #keysIn(path: string): string[] {
    return this.#specifiers.get(path)?.flatMap((specifier) => this.keysOf(specifier, path)) ?? [];
  }

  #link(path: string): void {
    for (const key of this.#keysIn(path)) this.#importers.set(key, (this.#importers.get(key) ?? new Set()).add(path));
  }
}
