import { existsSync } from 'node:fs';
import type { FileSymbol } from '#shared/api/files.ts';
import type { Coverage, KnownProblems, LspServerStatus } from '#shared/api/lsp.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { resolvePath } from '../../base/paths.ts';
import type { ConfigSource } from '../config/config.ts';
import type { FileChange } from '../files/file-change.ts';
import type { ChangeReports } from './change-reports.ts';
import { checkMany, checkOpen, reportFiles } from './checks.ts';
import { filesUnder } from './disk.ts';
import { combine, itemsOf } from './findings.ts';
import { ServerPool } from './pool.ts';
import { ProblemList } from './problem-list.ts';
import type { Asking, ImportEdits } from './refactorings.ts';
import type { FoundSymbol, SourceLocation, SymbolQuery, SymbolSearch } from './symbols.ts';
import type { EditsByFile } from './workspace-edit.ts';

/** How long each kind of call waits for a server, in milliseconds. */
export const WAITS = { view: 3000, write: 10_000, asked: 30_000, project: 60_000 };
const MAX_CHANGED_FILES = 200;
/** Of the changed files, of which there may be any number. */
const MAX_LOOKED_AT = 5000;

const pathsOf = (changes: FileChange[]) => changes.flatMap(({ path, from }) => (from ? [from, path] : path));
const combineAny = (reports: DiagnosticsReport[]) => (reports.length > 0 ? combine(reports) : undefined);

/** Who asks about a change. Files that may not be shown to them are not checked. */
export interface Asker {
  signal: AbortSignal;
  mayReveal: (path: string) => boolean;
}

export interface Baseline {
  compare(written: FileChange[]): Promise<DiagnosticsReport | undefined>;
}

/** A workspace's language servers. None starts until a file that it covers is touched. */
export class LanguageServers {
  /** Those in which `definitionAt` has found something. */
  readonly definingFiles = new Set<string>();
  readonly #root: string;
  readonly #pool: ServerPool;
  readonly #known: ProblemList;
  readonly #waits: typeof WAITS;
  readonly #stopListening: () => void;
  #reports?: Promise<ChangeReports>;
  readonly #closed = new AbortController();

  constructor(context: WorkspaceContext, config: ConfigSource, waits: Partial<typeof WAITS> = {}) {
    this.#root = context.root;
    this.#waits = { ...WAITS, ...waits };
    this.#pool = new ServerPool(context, config);
    this.#known = new ProblemList(() => context.emit('lsp.problems', this.problems()));
    this.#stopListening = config.onChange(() => void this.#reconfigure());
  }

  /** The problems of a file that is being read, if they can be had soon. Nothing when no server covers it. */
  diagnose(path: string, signal: AbortSignal): Promise<DiagnosticsReport | undefined> {
    return this.#checkFile(path, this.#waits.view, signal);
  }

  /** The same, for a caller that asked for them and so will wait. */
  checkFile(path: string, signal: AbortSignal): Promise<DiagnosticsReport | undefined> {
    return this.#checkFile(path, this.#waits.asked, signal);
  }

  async checkFolder(
    folder: string,
    mayReveal: (path: string) => boolean,
    signal: AbortSignal,
  ): Promise<DiagnosticsReport & Coverage> {
    const open = new Set(this.#pool.servers.flatMap(({ openPaths }) => openPaths));
    const router = this.#pool.router();
    const files = await filesUnder(this.#root, folder, (path) => router.routes(path).length > 0 && mayReveal(path));
    return this.#checkFiles(
      [...files.filter((path) => open.has(path)), ...files.filter((path) => !open.has(path))],
      signal,
    );
  }

  /** Notes the problems before files change. The result reports what those that were written broke. */
  async baseline(changes: FileChange[], asker: Asker): Promise<Baseline> {
    const options = { ...asker, waitMs: this.#waits.write };
    const baselines = await (await this.#reportsFor(changes))?.baselines(changes, options);
    return { compare: async (written) => (await this.#reportsFor(written))?.report(written, options, baselines) };
  }

  /** The same report for unsaved text. Neither throws, and both give nothing when no server covers the files. */
  async preflight(changes: FileChange[], asker: Asker): Promise<DiagnosticsReport | undefined> {
    return (await this.#reportsFor(changes))?.report(changes, { ...asker, waitMs: this.#waits.asked });
  }

  /** The same report for a change that is on disk, and of which nothing was known beforehand. */
  async reportSaved(changes: FileChange[], asker: Asker): Promise<DiagnosticsReport | undefined> {
    return (await this.#reportsFor(changes))?.report(changes, { ...asker, waitMs: this.#waits.write }, new Map());
  }

  /** Those of the paths that a server covers. */
  covered(paths: string[]): string[] {
    const router = this.#pool.router();
    return paths.filter((path) => router.routes(path).length > 0);
  }

  async findRenamable(symbol: string, scope: string, signal: AbortSignal): Promise<SymbolSearch> {
    const { withoutModules } = await import('./refactorings.ts');
    return withoutModules(await this.findSymbol({ want: 'definition', symbol, scope, mayReveal: () => true }, signal));
  }

  async renameEdits(symbol: FoundSymbol, newName: string, signal: AbortSignal): Promise<EditsByFile> {
    const { renameEdits } = await import('./refactorings.ts');
    return renameEdits(this.#asking(signal), symbol, newName);
  }

  async importEdits(source: string, destination: string, files: string[], signal: AbortSignal): Promise<ImportEdits> {
    const { importEdits } = await import('./refactorings.ts');
    return importEdits(this.#asking(signal), source, destination, this.covered(files));
  }

  async findSymbol(query: SymbolQuery, signal: AbortSignal): Promise<SymbolSearch> {
    const { findSymbol } = await import('./symbols.ts');
    return findSymbol(this.#pool, this.#root, query, this.#waits.asked, signal);
  }

  /** The problems of a file that the user has open, with `unsaved` as its text if that is given. */
  async checkViewed(path: string, unsaved?: string): Promise<DiagnosticsReport | undefined> {
    if (unsaved === undefined) return this.checkFile(path, this.#closed.signal);
    const { diagnoseText } = await import('./viewed-file.ts');
    return diagnoseText(this.#asking(this.#closed.signal), path, unsaved);
  }

  async definitionAt(place: SourceLocation, text: string): Promise<SourceLocation | undefined> {
    const { definitionAt } = await import('./viewed-file.ts');
    const found = await definitionAt(this.#asking(this.#closed.signal), place, text);
    if (found) this.definingFiles.add(resolvePath(this.#root, found.path));
    return found;
  }

  async outline(path: string, signal = this.#closed.signal): Promise<FileSymbol[]> {
    const { outlineOf } = await import('./viewed-file.ts');
    return outlineOf({ ...this.#asking(signal), waitMs: this.#waits.write }, path);
  }

  statuses(): LspServerStatus[] {
    return this.#pool.statuses();
  }

  problems(): KnownProblems {
    return this.#known.snapshot();
  }

  log(id: string): string {
    return this.#pool.get(id).log;
  }

  restart(id: string): Promise<void> {
    return this.#pool.restart(this.#pool.get(id));
  }

  /** Fills the list of problems from the whole project. */
  async checkProject(): Promise<Coverage> {
    const { state, reason, checked, total } = await this.checkFolder(this.#root, () => true, this.#closed.signal);
    return { state, reason, checked, total };
  }

  /** Brings the list of problems up to date with the disk, and adds the `changed` files. Returns why it may not be, if so. */
  async recheck(changed: string[] = []): Promise<string | undefined> {
    const { signal } = this.#closed;
    const { asked, project } = this.#waits;
    const inUse = this.#pool.servers.filter(({ status }) => status.state !== 'stopped');
    const gaps = inUse.map(async (server) => {
      const { id } = server.status;
      const revision = await server.use(asked, signal, (session) => Promise.resolve(session.revision));
      if (revision.state !== 'fresh') return revision.reason;
      const paths = this.#known.takeOutdated(id, revision.value, server.openPaths);
      const { findings, failure } = await checkMany(server, paths, performance.now() + project, signal);
      this.#known.record(id, findings);
      return failure?.reason;
    });
    const reasons = await Promise.all(gaps);
    const covered = this.covered(changed.slice(0, MAX_LOOKED_AT)).filter(existsSync);
    const unchecked = covered.slice(0, MAX_CHANGED_FILES).filter((path) => !this.#known.has(path));
    if (unchecked.length > 0) reasons.push((await this.#checkFiles(unchecked, signal)).reason);
    if (covered.length > MAX_CHANGED_FILES) reasons.push(`Only ${MAX_CHANGED_FILES} of the changed files are checked.`);
    return [...new Set(reasons)].filter(Boolean).join(' ') || undefined;
  }

  async close(): Promise<void> {
    this.#stopListening();
    this.#closed.abort();
    (await this.#reports)?.close();
    await this.#pool.close();
  }

  #asking(signal: AbortSignal): Asking {
    return { pool: this.#pool, root: this.#root, waitMs: this.#waits.asked, signal };
  }

  /** Its parser is loaded at the first change of a file that a server covers. */
  async #reportsFor(changes: FileChange[]): Promise<ChangeReports | undefined> {
    if (this.#closed.signal.aborted || this.covered(pathsOf(changes)).length === 0) return undefined;
    return (this.#reports ??= import('./change-reports.ts').then(
      (module) => new module.ChangeReports(this.#root, this.#pool, this.#known),
    ));
  }

  async #checkOpen(...args: Parameters<typeof checkOpen>): ReturnType<typeof checkOpen> {
    const checked = await checkOpen(...args);
    this.#known.record(args[0].status.id, checked.findings);
    return checked;
  }

  async #checkFile(path: string, waitMs: number, signal: AbortSignal): Promise<DiagnosticsReport | undefined> {
    const servers = [...(await this.#pool.assign([path])).keys()];
    const reports = servers.map(async (server) =>
      reportFiles(await this.#checkOpen(server, [path], waitMs, signal), [path]),
    );
    return combineAny(await Promise.all(reports));
  }

  async #checkFiles(paths: string[], signal: AbortSignal): Promise<DiagnosticsReport & Coverage> {
    const { checkShare } = await import('./folder-check.ts');
    const endsAt = performance.now() + this.#waits.project;
    const checked = new Set<string>();
    const reports: DiagnosticsReport[] = [];
    // One server after another, since a monorepo may need more of them than may run at once.
    for (const [server, share] of await this.#pool.assign(paths)) {
      const { findings, failure } = await checkShare(server, share, { endsAt, stop: signal });
      this.#known.record(server.status.id, findings);
      this.#pool.trim();
      for (const path of findings.keys()) checked.add(path);
      reports.push({ state: 'fresh', ...failure, items: itemsOf(findings) });
    }
    return { ...combine(reports), checked: checked.size, total: paths.length };
  }

  async #reconfigure(): Promise<void> {
    const orphans = this.#pool.reconfigure();
    this.#known.retainServers(this.statuses().map(({ id }) => id));
    const shares = [...(await this.#pool.assign(orphans))];
    await Promise.all(
      shares.map(([server, paths]) => this.#checkOpen(server, paths, this.#waits.asked, this.#closed.signal)),
    );
  }
}
