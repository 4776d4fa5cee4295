import type { Diagnostic, DiagnosticsReport } from './diagnostics.ts';
import { countOf, ellipsize } from './text.ts';

const MAX_LISTED = 30;
const MAX_MESSAGE_LENGTH = 600;

export const describeDiagnostic = ({ path, line, column, severity, message, code }: Diagnostic): string =>
  `${path}:${line}:${column} ${severity}: ${ellipsize(message, MAX_MESSAGE_LENGTH)}${code ? ` [${code}]` : ''}`;

function headline({ state, change }: DiagnosticsReport, count: number): string {
  if (count > 0) return `${change ? 'This change adds ' : ''}${countOf(count, 'problem')}:`;
  if (state !== 'fresh') return '';
  return change ? 'This change adds no problems.' : 'No problems.';
}

/** A report in words, for the model. */
export function describeReport(report: DiagnosticsReport): string {
  const { state, reason = 'The check did not finish.', items, omitted = 0, change } = report;
  const count = items.length + omitted;
  const errorsFirst = items.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  return [
    state !== 'fresh' && `${reason} ${count > 0 ? 'There may be more problems than these.' : 'There may be problems.'}`,
    headline(report, count),
    ...errorsFirst.slice(0, MAX_LISTED).map(describeDiagnostic),
    count > MAX_LISTED && `… and ${count - MAX_LISTED} more.`,
    change?.mended && `Errors mended: ${change.mended}.`,
    change?.existing && `Errors that were there before, and still are: ${change.existing}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
