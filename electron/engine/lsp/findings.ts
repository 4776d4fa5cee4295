import { diffArrays } from 'diff';
import type { Diagnostic, DiagnosticsReport } from '#shared/diagnostics.ts';
import { pacer } from '../../base/pace.ts';

/** The problems of each file that was checked, with the text that they are about, by absolute path. */
export type Findings = Map<string, { text: string; revision?: symbol; items: Diagnostic[] }>;

const DIFF_TIMEOUT_MS = 30;

export const itemsOf = (findings: Findings): Diagnostic[] => [...findings.values()].flatMap(({ items }) => items);

export const byImportance = (a: Diagnostic, b: Diagnostic): number =>
  a.severity.localeCompare(b.severity) || a.path.localeCompare(b.path) || a.line - b.line || a.column - b.column;

export const linesOf = (text: string): string[] => text.split(/\r\n|\r|\n/);

/** Where each line that the change left alone is now. */
function movedLines(before: string, after: string): (line: number) => number | undefined {
  if (before === after) return (line) => line;
  const moved = new Map<number, number>();
  let [from, to] = [1, 1];
  for (const { added, removed, count } of diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_TIMEOUT_MS }) ??
    []) {
    if (!added && !removed) for (let offset = 0; offset < count; offset++) moved.set(from + offset, to + offset);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return (line) => moved.get(line);
}

// Some messages name a line, which moves with the text.
const kindOf = ({ severity, code, message }: Diagnostic) =>
  `${severity} ${code} ${message.replace(/\bline \d+|:\d+:\d+/g, '')}`;

/** What a change broke, and how many errors it mended and left. */
export async function compare(before: Findings, after: Findings): Promise<DiagnosticsReport> {
  const report = { state: 'fresh' as const, items: [] as Diagnostic[], change: { mended: 0, existing: 0 } };
  const pace = pacer();
  for (const [path, now] of after) {
    await pace();
    const earlier = before.get(path) ?? { text: now.text, items: [] };
    const moved = movedLines(earlier.items.length > 0 ? earlier.text : now.text, now.text);
    const old = new Set(earlier.items);
    const fresh = new Set(now.items);
    const pairBy = (keyOfOld: (item: Diagnostic) => string, keyOfNew: (item: Diagnostic) => string) => {
      const waiting = Map.groupBy(old, keyOfOld);
      for (const item of fresh) {
        const match = waiting.get(keyOfNew(item))?.shift();
        if (!match) continue;
        old.delete(match);
        fresh.delete(item);
        if (item.severity === 'error') report.change.existing++;
      }
    };
    pairBy(
      (item) => `${moved(item.line)} ${kindOf(item)}`,
      (item) => `${item.line} ${kindOf(item)}`,
    );
    // A problem on a line that was rewritten or moved is still the old one if it reads the same.
    pairBy((item) => (moved(item.line) === undefined ? kindOf(item) : ''), kindOf);
    report.items = report.items.concat([...fresh]);
    report.change.mended += [...old].filter((item) => item.severity === 'error').length;
  }
  return report;
}

/** One report from those of several servers. It is fresh only if all are. */
export function combine(reports: DiagnosticsReport[]): DiagnosticsReport {
  const worst = reports.find(({ state }) => state === 'timed-out') ?? reports.find(({ state }) => state !== 'fresh');
  const counts = reports.flatMap(({ change }) => change ?? []);
  const sum = (key: 'mended' | 'existing') => counts.reduce((total, count) => total + count[key], 0);
  return {
    state: worst?.state ?? 'fresh',
    ...(worst && { reason: [...new Set(reports.flatMap(({ reason }) => reason ?? []))].join(' ') }),
    items: reports.flatMap(({ items }) => items).sort(byImportance),
    ...(counts.length > 0 && { change: { mended: sum('mended'), existing: sum('existing') } }),
  };
}
