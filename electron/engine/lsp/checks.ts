// The checks that are made with one server.
import { existsSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';
import { decodeText } from '../../base/text.ts';
import type { FileChange } from '../files/file-change.ts';
import { MAX_FILE_BYTES } from './disk.ts';
import { compare, type Findings, itemsOf } from './findings.ts';
import { wordPattern } from './name-occurrences.ts';
import type { Failure, Server } from './server.ts';

const BATCH_SIZE = 20;
const UNRESOLVED_IMPORT = /^Cannot find module|could not be resolved|is unknown import symbol/;

const UNREADABLE: Failure = {
  state: 'unavailable',
  reason: `A file that cannot be read, or is over ${MAX_FILE_BYTES / 1e6} MB, is not checked.`,
};

export const reportOf = ({ state, reason }: Failure): DiagnosticsReport => ({ state, reason, items: [] });

/** What was found, and why that is not all. */
export interface Checked {
  findings: Findings;
  failure?: Failure;
}

/** Opens the files for good, and checks them, or with `all` every open file. */
export async function checkOpen(
  server: Server,
  paths: string[],
  options: { waitMs: number; all?: boolean },
  stop: AbortSignal,
): Promise<Checked> {
  const findings: Findings = new Map();
  server.keepOpen(paths);
  const outcome = await server.use(options.waitMs, stop, (session, signal) =>
    session.visit(paths, () => session.findings(options.all ? session.documents.paths : paths, signal, findings)),
  );
  return { findings: new Map(findings), failure: outcome.state === 'fresh' ? undefined : outcome };
}

export function reportFiles({ findings, failure }: Checked, paths: string[]): DiagnosticsReport {
  const gap = failure ?? (paths.every((path) => findings.has(path)) ? undefined : UNREADABLE);
  return { state: 'fresh', ...gap, items: itemsOf(findings) };
}

export async function reportWrite(before: Checked, after: Checked, paths: string[]): Promise<DiagnosticsReport> {
  // With nothing to compare with, the problems of a written file count as new, and those of another do not.
  const isComparable = (path: string) => before.findings.has(path) || paths.includes(path);
  const comparable = [...after.findings].filter(([path]) => isComparable(path));
  const { items, change } = await compare(before.findings, new Map(comparable));
  const others = [...after.findings].filter(([path, found]) => found.items.length > 0 && !isComparable(path));
  const leftOut: Failure | undefined =
    others.length > 0
      ? {
          state: 'unavailable',
          reason: `Problems in ${countOf(others.length, 'other file')} are left out, since they may be old.`,
        }
      : undefined;
  return {
    ...reportFiles({ ...after, failure: after.failure ?? leftOut }, paths),
    items,
    ...(!before.failure && !after.failure && { change }),
  };
}

/** Some servers look for imported files on disk only, so they would blame the import of a new one. */
function withoutImportsOf(unsaved: FileChange[], report: DiagnosticsReport, serverName: string): DiagnosticsReport {
  const modules = unsaved.map(({ path }) => {
    const { dir, name } = parse(path);
    return wordPattern(name === 'index' || name === '__init__' ? basename(dir) : name);
  });
  const items = report.items.filter(
    ({ message }) => !(UNRESOLVED_IMPORT.test(message) && modules.some((module) => message.search(module) >= 0)),
  );
  if (items.length === report.items.length) return report;
  return {
    ...report,
    items,
    state: 'unavailable',
    reason: `${serverName} cannot check imports of new files until they are saved.`,
  };
}

export async function checkUnsaved(
  server: Server,
  changes: FileChange[],
  waitMs: number,
  stop: AbortSignal,
): Promise<DiagnosticsReport> {
  if (changes.some(({ before, after }) => Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_FILE_BYTES))
    return reportOf(UNREADABLE);
  // No server can be told that a file on disk is gone, but an empty one breaks the same imports.
  const texts = new Map<string, string>();
  for (const { path, from, after } of changes) {
    if (from) texts.set(from, '');
    texts.set(path, after ? decodeText(after) : '');
  }
  const outcome = await server.use(waitMs, stop, async (session, signal) => {
    if (!session.checksUnsavedText)
      return reportOf({ state: 'unavailable', reason: `${server.status.name} cannot check unsaved text.` });
    const isImportBlind = ({ path, from, before }: FileChange) =>
      (!before || from !== undefined) &&
      (server.route.spec.family === 'pyright' || (session.connection.wrapsTsserver && !existsSync(dirname(path))));
    const check = () => session.findings(session.documents.paths, signal);
    // The write may yet be denied, so its files are only visited.
    const report = await session.visit([...texts.keys()], async () =>
      compare(await check(), await session.overlay(texts, check)),
    );
    return withoutImportsOf(changes.filter(isImportBlind), report, server.status.name);
  });
  return outcome.state === 'fresh' ? outcome.value : reportOf(outcome);
}

/** Checks many files, a batch at a time so that a chat's own checks get their turn in between. */
export async function checkMany(server: Server, paths: string[], endsAt: number, stop: AbortSignal): Promise<Checked> {
  const findings: Findings = new Map();
  for (let start = 0; start < paths.length; start += BATCH_SIZE) {
    const batch = paths.slice(start, start + BATCH_SIZE);
    const waitMs = endsAt - performance.now();
    const late: Failure = {
      state: 'timed-out',
      reason: `${server.status.name} ran out of time with ${countOf(paths.length - start, 'file')} to go.`,
    };
    if (waitMs <= 0) return { findings, failure: late };
    const outcome = await server.use(waitMs, stop, (session, signal) =>
      session.visit(batch, () => session.findings(batch, signal, findings)),
    );
    if (outcome.state !== 'fresh')
      return { findings, failure: outcome.state === 'timed-out' && start > 0 ? late : outcome };
  }
  return { findings, failure: findings.size < paths.length ? UNREADABLE : undefined };
}
