import { pacer } from '../../base/pace.ts';
import { displayPath } from '../../base/paths.ts';
import { collect, collectUnopened, toProblems } from './collect.ts';
import type { Connection } from './connection.ts';
import { Documents } from './documents.ts';
import type { Findings } from './findings.ts';
import type { Route } from './routing.ts';
import { type DiskChange, DiskScanner } from './scanner.ts';

const COMPILER_START_MS = 3000;
const CHANGES_PER_MESSAGE = 1000;
const REQUESTS_AT_ONCE = 16;

/** One running server and what it knows of the files. Its owner lets one caller use it at a time. */
export class LspSession {
  readonly connection: Connection;
  readonly documents: Documents;
  /** Replaced whenever the saved files change. */
  revision = Symbol();
  readonly #project: string;
  readonly #scanner: DiskScanner;
  readonly #checksOnSave: boolean;
  /** The count of compiler runs at the last save, until one more has begun. */
  #runsAtSave: number | undefined = 0;

  constructor(connection: Connection, route: Route, project: string, ended: AbortSignal) {
    this.connection = connection;
    // clangd may skip a version, or check it against headers as they were, unless told not to.
    this.documents = new Documents(
      connection,
      route.spec.family === 'clangd' ? { wantDiagnostics: true, forceRebuild: true } : {},
    );
    this.#project = project;
    // TypeScript files often import from beyond their own package.
    this.#scanner = new DiskScanner(route.spec.family === 'typescript' ? { ...route, root: project } : route, project);
    ended.addEventListener('abort', () => this.#scanner.close());
    this.#checksOnSave = route.spec.checksOnSave === true;
  }

  get checksUnsavedText(): boolean {
    const sync = this.connection.capabilities.textDocumentSync;
    return !this.#checksOnSave && (typeof sync === 'object' ? sync.change : sync) !== 0;
  }

  /** Tells the server of all that had changed on disk by the time `askedAt`, and opens just these files. */
  async catchUp(openPaths: string[], askedAt: number): Promise<void> {
    const { documents } = this;
    const changes = await this.#scanner.changes(askedAt);
    for (const path of documents.paths) if (!openPaths.includes(path)) documents.close(path);
    const before = new Map(documents.paths.map((path) => [path, documents.get(path)?.text]));
    const pace = pacer();
    for (let start = 0; start < changes.length; start += CHANGES_PER_MESSAGE) {
      documents.announce(changes.slice(start, start + CHANGES_PER_MESSAGE));
      await pace();
    }
    await documents.open(openPaths);
    const announced = new Set(changes.map(({ path }) => path));
    const saved = documents.paths.filter((path) =>
      before.has(path) ? documents.get(path)?.text !== before.get(path) : announced.has(path),
    );
    if (changes.length + saved.length === 0) return;
    this.revision = Symbol();
    if (!this.#checksOnSave) for (const path of saved) documents.save(path);
    else {
      // One request for all: each save would cancel the run before it, and a cancelled run ends like a clean one.
      this.#runsAtSave = this.connection.compilerRuns;
      this.connection.notify('rust-analyzer/runFlycheck', { textDocument: null });
    }
  }

  /** The problems of those files that are open. `into` keeps what was found before a deadline. */
  async findings(paths: string[], signal: AbortSignal, into: Findings = new Map()): Promise<Findings> {
    await this.settled(signal);
    const source = { connection: this.connection, documents: this.documents, checksOnSave: this.#checksOnSave };
    const check = async (path: string) => {
      const document = this.documents.get(path);
      if (!document) return;
      const diagnostics = await collect(source, document, signal);
      into.set(path, {
        text: document.text,
        revision: this.revision,
        items: toProblems(displayPath(this.#project, path), diagnostics),
      });
    };
    await Promise.all(paths.map(check));
    return into;
  }

  /** The same for files of one TypeScript project, which the first of them loads. Any that the server refuses are left out. */
  projectFindings(paths: string[], signal: AbortSignal, into: Findings): Promise<void> {
    // A file that is not open may be judged under the settings of any loaded project that includes or imports it.
    // The server drops the projects that have no open file, and the next catch-up opens these again.
    for (const path of this.documents.paths) this.documents.close(path);
    const waiting = paths.values();
    const checkNext = async () => {
      for (const path of waiting) {
        const diagnostics = await collectUnopened(this.connection, path, signal).catch(() => signal.throwIfAborted());
        if (!diagnostics) continue;
        const items = toProblems(displayPath(this.#project, path), diagnostics);
        into.set(path, { text: '', revision: this.revision, items });
      }
    };
    return this.visit(paths.slice(0, 1), async () => {
      await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, checkNext));
    });
  }

  /** Notes the state of the disk, before the server reads it. */
  async markStart(): Promise<void> {
    await this.#scanner.start();
  }

  /** Opens files for the length of `work`, without pushing out those that the agent works on. */
  async visit<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
    const guests = paths.filter((path) => !this.documents.get(path));
    try {
      await this.documents.open(guests);
      return await work();
    } finally {
      for (const path of guests) this.documents.close(path);
    }
  }

  /** Shows the server unsaved text for the length of `work`. */
  overlay<Result>(texts: Map<string, string>, work: () => Promise<Result>): Promise<Result> {
    return this.visit([...texts.keys()], () => this.#withTexts(texts, work));
  }

  async #withTexts<Result>(texts: Map<string, string>, work: () => Promise<Result>): Promise<Result> {
    const { documents } = this;
    const saved = new Map([...texts.keys()].map((path) => [path, documents.get(path)?.text]));
    const created = [...saved].filter(([, text]) => text === undefined).map(([path]) => path);
    const announce = (kind: DiskChange['kind']) => documents.announce(created.map((path) => ({ path, kind })));
    try {
      for (const [path, text] of texts) documents.set(path, text, true);
      announce('created');
      return await work();
    } finally {
      for (const [path, text] of saved) {
        if (text === undefined) documents.close(path);
        else documents.set(path, text);
      }
      announce('deleted');
    }
  }

  /** While rust-analyzer loads or compiles, its answers are falsely empty. */
  async settled(signal: AbortSignal): Promise<void> {
    if (!this.#checksOnSave) return;
    const { connection } = this;
    const { conditions } = connection;
    await conditions.until(() => connection.isQuiescent, signal);
    const runs = this.#runsAtSave;
    // No run begins when the user has turned the check off.
    if (runs !== undefined) await conditions.until(() => connection.compilerRuns > runs, signal, COMPILER_START_MS);
    this.#runsAtSave = undefined;
    await conditions.until(() => connection.isQuiescent && connection.progress.size === 0, signal);
  }
}
