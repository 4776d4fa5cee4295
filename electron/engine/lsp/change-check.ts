// What one server says that a change breaks: its findings after the change, less those before it.
import { existsSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import type { Diagnostic, DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';
import { BATCH_SIZE, reportFiles } from './checks.ts';
import type { TextChange } from './dependents/follow-imports.ts';
import { compare, type Findings, itemsOf } from './findings.ts';
import { wordPattern } from './name-occurrences.ts';
import { takesFile } from './routing.ts';
import type { Failure, Server } from './server.ts';
import type { LspSession } from './session.ts';

const UNRESOLVED_IMPORT = /^Cannot find module|could not be resolved|is unknown import symbol/;
/** The shares of the time that is left once the changed files are checked. */
const SHARE_FOR_AFTER = 0.5;
const SHARE_FOR_BOTH = 0.9;

export interface ChangeJob {
  /** All of the change. A move is a deletion and a new file. */
  changes: TextChange[];
  /** Where each moved file was. */
  origins: Map<string, string>;
  /** Whether the disk holds the change. The other side is shown to the server as unsaved text. */
  isSaved: boolean;
  /** This server's part of the changed files that exist afterwards, and of the files that depend on them. */
  changed: string[];
  dependents: string[];
  /** What it found before the write. */
  baseline?: Findings;
  /** Files that had problems when they were last checked, which the change may mend. */
  troubled: ReadonlySet<string>;
}

export interface ChangeOutcome {
  report: DiagnosticsReport;
  /** Of the files whose new problems are known. */
  findings: Findings;
}

/** Goes on a batch at a time, until `endsAt`. */
async function checkUntil(session: LspSession, paths: string[], into: Findings, endsAt: number, signal: AbortSignal) {
  for (let start = 0; start < paths.length && (start === 0 || performance.now() < endsAt); start += BATCH_SIZE) {
    const batch = paths.slice(start, start + BATCH_SIZE);
    await session.visit(batch, () => session.findings(batch, signal, into));
  }
}

/**
 * Some servers look for imported files on disk only, so they blame the import of one that is only unsaved text.
 * None can be relied on to forget that a file was deleted.
 */
function falseAlarms(server: Server, session: LspSession, { changes, isSaved }: ChangeJob) {
  const isMissed = (path: string) =>
    server.route.spec.family === 'pyright' || (session.connection.wrapsTsserver && !existsSync(dirname(path)));
  const modules = changes
    .filter(({ path, before, after }) => (isSaved ? after === undefined : before === undefined && isMissed(path)))
    .map(({ path }) => {
      const { dir, name } = parse(path);
      return wordPattern(name === 'index' || name === '__init__' ? basename(dir) : name);
    });
  // tsserver reads an unsaved new file without its tsconfig.json, and so without its aliases.
  const lacksAliases = (path: string) =>
    !isSaved &&
    session.connection.wrapsTsserver &&
    changes.some((change) => change.path === path && change.before === undefined);
  return ({ message }: Diagnostic, path: string) =>
    UNRESOLVED_IMPORT.test(message) &&
    (modules.some((module) => message.search(module) >= 0) || (lacksAliases(path) && !message.includes("'.")));
}

/** Returns whether it dropped any. */
function dropItems(findings: Findings, isDropped: (item: Diagnostic, path: string) => boolean): boolean {
  const count = itemsOf(findings).length;
  for (const [path, found] of findings)
    findings.set(path, { ...found, items: found.items.filter((item) => !isDropped(item, path)) });
  return itemsOf(findings).length < count;
}

/** Never throws. What was found before a failure is reported with it. */
export async function checkChange(
  server: Server,
  job: ChangeJob,
  waitMs: number,
  stop: AbortSignal,
): Promise<ChangeOutcome> {
  const { changes, origins, isSaved, changed, dependents, baseline, troubled } = job;
  const { name } = server.status;
  const endsAt = performance.now() + waitMs;
  const originOf = (path: string) => origins.get(path) ?? path;
  const created = new Set(changes.flatMap(({ path, before }) => (before === undefined ? path : [])));
  const unsavedTexts = (side: 'before' | 'after') => {
    const shown =
      isSaved === (side === 'after') ? [] : changes.filter(({ path }) => takesFile(server.route.spec, path));
    // No server can be told that a file on disk is gone, but an empty one breaks most of the same imports.
    return new Map(shown.map((change) => [change.path, change[side] ?? '']));
  };
  const earlier: Findings = new Map();
  const later: Findings = new Map();

  const outcome = await server.use(waitMs, stop, async (session, signal): Promise<string | undefined> => {
    if (!isSaved && !session.checksUnsavedText) return `${name} cannot check unsaved text.`;
    let timeLeft = 0;
    const timeAfter = (share: number) => endsAt - timeLeft * (1 - share);
    const isFalseAlarm = falseAlarms(server, session, job);
    await session.overlay(unsavedTexts('after'), async () => {
      await checkUntil(session, changed, later, Infinity, signal);
      timeLeft = endsAt - performance.now();
      await checkUntil(session, dependents, later, timeAfter(SHARE_FOR_AFTER), signal);
    });
    // A dependent that is clean now needs no second look, and most are.
    const unknown = [
      ...changed.map(originOf).filter((path) => !created.has(path)),
      ...dependents.filter((path) => later.has(path) && (later.get(path)!.items.length > 0 || troubled.has(path))),
    ].filter((path) => !baseline?.has(path));
    if (unknown.length > 0 && session.checksUnsavedText) {
      await session.overlay(unsavedTexts('before'), () =>
        checkUntil(session, unknown, earlier, timeAfter(SHARE_FOR_BOTH), signal),
      );
    }
    const hadFalseAlarms = dropItems(isSaved ? earlier : later, isFalseAlarm);
    return hadFalseAlarms && !isSaved ? `${name} cannot check imports of new files until they are saved.` : undefined;
  });

  const before: Findings = new Map();
  for (const path of later.keys()) {
    const found = baseline?.get(originOf(path)) ?? earlier.get(originOf(path));
    if (found) before.set(path, found);
  }
  const isComparable = (path: string) =>
    before.has(path) || created.has(originOf(path)) || later.get(path)?.items.length === 0;
  // With nothing to compare with, the problems of a changed file count as new, and those of another do not.
  const findings = new Map([...later].filter(([path]) => isComparable(path) || changed.includes(path)));
  const leftOut = later.size - findings.size;
  const reason =
    outcome.state === 'fresh'
      ? (outcome.value ??
        (leftOut > 0 && `Problems in ${countOf(leftOut, 'other file')} are left out, since they may be old.`))
      : undefined;
  const failure: Failure | undefined =
    outcome.state !== 'fresh' ? outcome : reason ? { state: 'unavailable', reason } : undefined;
  const { items, change } = await compare(before, findings);
  const isCompared = (!failure || findings.size > 0) && changed.every((path) => later.has(path) && isComparable(path));
  return { report: { ...reportFiles({ findings, failure }, changed), items, ...(isCompared && { change }) }, findings };
}
