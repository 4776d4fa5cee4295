// The checks that are made with one server.
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';
import { MAX_FILE_BYTES } from './disk.ts';
import { type Findings, itemsOf } from './findings.ts';
import type { Failure, Server } from './server.ts';

export const BATCH_SIZE = 20;

export const UNREADABLE: Failure = {
  state: 'unavailable',
  reason: `A file that cannot be read, or is over ${MAX_FILE_BYTES / 1e6} MB, is not checked.`,
};

export const reportOf = ({ state, reason }: Failure): DiagnosticsReport => ({ state, reason, items: [] });

export const outOfTime = ({ status }: Server, filesLeft: number): Failure => ({
  state: 'timed-out',
  reason: `${status.name} ran out of time with ${countOf(filesLeft, 'file')} to go.`,
});

/** What was found, and why that is not all. */
export interface Checked {
  findings: Findings;
  failure?: Failure;
}

/** Opens the files for good, and checks them. */
export async function checkOpen(server: Server, paths: string[], waitMs: number, stop: AbortSignal): Promise<Checked> {
  const findings: Findings = new Map();
  server.keepOpen(paths);
  const outcome = await server.use(waitMs, stop, (session, signal) =>
    session.visit(paths, () => session.findings(paths, signal, findings)),
  );
  return { findings: new Map(findings), failure: outcome.state === 'fresh' ? undefined : outcome };
}

export function reportFiles({ findings, failure }: Checked, paths: string[]): DiagnosticsReport {
  const gap = failure ?? (paths.every((path) => findings.has(path)) ? undefined : UNREADABLE);
  return { state: 'fresh', ...gap, items: itemsOf(findings) };
}

/** Checks many files, a batch at a time so that a chat's own checks get their turn in between. */
export async function checkMany(server: Server, paths: string[], endsAt: number, stop: AbortSignal): Promise<Checked> {
  const findings: Findings = new Map();
  for (let start = 0; start < paths.length; start += BATCH_SIZE) {
    const batch = paths.slice(start, start + BATCH_SIZE);
    const waitMs = endsAt - performance.now();
    const late = outOfTime(server, paths.length - start);
    if (waitMs <= 0) return { findings, failure: late };
    const outcome = await server.use(waitMs, stop, (session, signal) =>
      session.visit(batch, () => session.findings(batch, signal, findings)),
    );
    if (outcome.state !== 'fresh')
      return { findings, failure: outcome.state === 'timed-out' && start > 0 ? late : outcome };
  }
  return { findings, failure: findings.size < paths.length ? UNREADABLE : undefined };
}
