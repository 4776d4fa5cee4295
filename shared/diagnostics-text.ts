import type { Diagnostic, DiagnosticsReport } from './diagnostics.ts';
import { countOf, ellipsize } from './text.ts';

const MAX_LISTED = 30;
const MAX_MESSAGE_LENGTH = 600;

const describeDiagnostic = ({ path, line, column, severity, message, code }: Diagnostic): string =>
  `${path}:${line}:${column} ${severity}: ${ellipsize(message, MAX_MESSAGE_LENGTH)}${code ? ` [${code}]` : ''}`;

/** Which files the verdict on a change is about. */
export function describeCoverage({ dependents }: DiagnosticsReport): string {
  if (!dependents) return '';
  const { checked, total } = dependents;
  if (total === undefined) return `Checked the change${checked > 0 ? ` and ${countOf(checked, 'other file')}` : ''}.`;
  if (total === 0) return 'Checked the change. It affects no other file.';
  return `Checked the change and ${checked < total ? `${checked} of ` : ''}its ${countOf(total, 'dependent file')}.`;
}

function caveat({ state, reason }: DiagnosticsReport, count: number): string {
  if (state === 'fresh') return '';
  if (state === 'partial') return [reason, 'Other files may be broken.'].filter(Boolean).join(' ');
  const doubt = count > 0 ? 'There may be more problems than these.' : 'There may be problems.';
  return `${reason ?? 'The check did not finish.'} ${doubt}`;
}

function headline({ state, change }: DiagnosticsReport, count: number): string {
  if (count > 0) return `${change ? 'This change adds ' : ''}${countOf(count, 'problem')}:`;
  if (state === 'partial') return 'No new problems in the files that were checked.';
  if (state !== 'fresh') return '';
  return change ? 'This change adds no problems.' : 'No problems.';
}

/** A report in words, for the model. */
export function describeReport(report: DiagnosticsReport): string {
  const { items, omitted = 0, change } = report;
  const count = items.length + omitted;
  const errorsFirst = items.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  return [
    [describeCoverage(report), caveat(report, count)].filter(Boolean).join(' '),
    headline(report, count),
    ...errorsFirst.slice(0, MAX_LISTED).map(describeDiagnostic),
    count > MAX_LISTED && `… and ${count - MAX_LISTED} more.`,
    change?.mended && `Errors mended: ${change.mended}.`,
    change?.existing && `Errors that were there before, and still are: ${change.existing}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
