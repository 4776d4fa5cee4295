import { normalize } from 'node:path';
import type { Diagnostic, DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import type { FileChange } from '../files/file-change.ts';
import { type ChangeOutcome, checkChange } from './change-check.ts';
import { checkOpen, reportOf, UNREADABLE } from './checks.ts';
import { type Dependents, DependentsFinder } from './dependents/dependents.ts';
import type { TextChange } from './dependents/follow-imports.ts';
import { MAX_FILE_BYTES } from './disk.ts';
import { combine, type Findings } from './findings.ts';
import type { ServerPool } from './pool.ts';
import type { ProblemList } from './problem-list.ts';
import type { Server } from './server.ts';

/** Of the time for a check, the share that finding the dependents may take. */
const SHARE_FOR_FINDING = 0.5;

export interface CheckOptions {
  waitMs: number;
  signal: AbortSignal;
  /** A problem's message quotes its file, so a protected one is not checked. */
  mayReveal: (path: string) => boolean;
}

export type Baselines = Map<Server, Findings>;

const isTooLarge = ({ before, after }: FileChange) =>
  Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_FILE_BYTES;

function textChanges(change: FileChange): TextChange[] {
  const { path, from } = change;
  const [before, after] = [change.before, change.after].map((bytes) => bytes && decodeText(bytes));
  return from
    ? [
        { path: from, before },
        { path, after },
      ]
    : [{ path, before, after }];
}

/** Says what a change breaks, in its own files and in those that depend on them, and how far the check got. */
export class ChangeReports {
  readonly #root: string;
  readonly #pool: ServerPool;
  readonly #known: ProblemList;
  readonly #finder: DependentsFinder;

  constructor(root: string, pool: ServerPool, known: ProblemList) {
    this.#root = root;
    this.#pool = pool;
    this.#known = known;
    this.#finder = new DependentsFinder(root);
  }

  /** The problems of the files that are about to change. */
  async baselines(changes: FileChange[], { waitMs, signal }: CheckOptions): Promise<Baselines> {
    const paths = changes.map(({ path, from }) => from ?? path);
    this.#finder.prepare(paths);
    const baselines = [...(await this.#pool.assign(paths))].map(async ([server, own]) => {
      // Such a server cannot be asked afterwards how things were.
      const others = server.route.spec.checksOnSave ? await this.#finder.guess(own, this.#isChecked(), signal) : [];
      const { findings } = await checkOpen(server, [...others, ...own], waitMs, signal);
      return [server, findings] as const;
    });
    return new Map(await Promise.all(baselines));
  }

  /** With `baselines`, even none, the change is on disk. */
  async report(files: FileChange[], options: CheckOptions, baselines?: Baselines): Promise<DiagnosticsReport> {
    const { waitMs, signal, mayReveal } = options;
    const isChecked = this.#isChecked();
    if (files.some((file) => isTooLarge(file) && isChecked(file.path))) return reportOf(UNREADABLE);
    const changes = files.filter((file) => !isTooLarge(file)).flatMap(textChanges);
    const dependents = await this.#finder.find(changes, isChecked, waitMs * SHARE_FOR_FINDING, signal);
    const present = new Set(changes.flatMap(({ path, after }) => (after === undefined ? [] : path)));
    const others = new Set(dependents.paths.filter((path) => mayReveal(path)));
    const shares = await this.#pool.assign([...changes.map(({ path }) => path), ...others]);
    const job = {
      changes,
      origins: new Map(files.flatMap(({ path, from }) => (from ? [[path, from]] : []))),
      isSaved: baselines !== undefined,
      troubled: this.#known.troubledFiles(),
    };
    const checked = new Set([...shares.values()].flat()).intersection(others);
    const checks = [...shares].map(async ([server, paths]) => {
      const share = {
        changed: paths.filter((path) => present.has(path)),
        dependents: paths.filter((path) => others.has(path)),
        baseline: baselines?.get(server),
      };
      if (share.baseline) server.keepOpen(share.changed);
      const outcome = await checkChange(server, { ...job, ...share }, waitMs, signal);
      if (job.isSaved) this.#known.record(server.status.id, outcome.findings);
      for (const path of share.dependents) if (!outcome.findings.has(path)) checked.delete(path);
      return outcome;
    });
    const outcomes = await Promise.all(checks);
    this.#pool.trim();
    const report = combine(outcomes.map((outcome) => outcome.report));
    if (!job.isSaved) report.items = report.items.map((item) => this.#withoutStandIn(item, changes));
    const doubts = [...dependents.doubts, ...(job.isSaved ? [] : this.#unseenOrphans(dependents, outcomes))];
    return withCoverage(report, checked.size, { ...dependents, doubts });
  }

  close(): void {
    this.#finder.close();
  }

  #isChecked(): (path: string) => boolean {
    const router = this.#pool.router();
    return (path) => router.routes(path).length > 0;
  }

  /** TypeScript's words for the empty text that stands in for a deleted file would only puzzle. */
  #withoutStandIn(item: Diagnostic, changes: TextChange[]): Diagnostic {
    const named = /^File '(.+)' is not a module/.exec(item.message)?.[1];
    const gone = named && changes.find(({ path, after }) => after === undefined && path === normalize(named));
    return gone ? { ...item, message: `It imports ${displayPath(this.#root, gone.path)}, which will be gone.` } : item;
  }

  /** Until the write, a file that will be gone is only empty, which an import of no name in it does not mind. */
  #unseenOrphans({ orphaned }: Dependents, outcomes: ChangeOutcome[]): string[] {
    const blamed = new Set(outcomes.flatMap(({ report }) => report.items.map(({ path }) => path)));
    const [first, ...rest] = orphaned.map((path) => displayPath(this.#root, path)).filter((name) => !blamed.has(name));
    const who = rest.length > 0 ? `${first} and ${countOf(rest.length, 'other file')}` : first;
    return first ? [`${who} may still import a file that will be gone.`] : [];
  }
}

function withCoverage(report: DiagnosticsReport, checked: number, { paths, doubts }: Dependents): DiagnosticsReport {
  if (report.state !== 'fresh') return report;
  if (doubts.length > 0)
    return { ...report, state: 'partial', reason: [...new Set(doubts)].join(' '), dependents: { checked } };
  return {
    ...report,
    state: checked < paths.length ? 'partial' : 'fresh',
    dependents: { checked, total: paths.length },
  };
}
