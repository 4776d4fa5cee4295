import type { Diagnostic, DiagnosticsReport } from './diagnostics.ts';
import { countOf, ellipsize } from './text.ts';

const MAX_LISTED = 30;
const MAX_MESSAGE_LENGTH = 600;

export const describeDiagnostic = ({ path, line, column, severity, message, code }: Diagnostic): string =>
  `${path}:${line}:${column} ${severity}: ${ellipsize(message, MAX_MESSAGE_LENGTH)}${code ? ` [${code}]` : ''}`;

function headline({ state, reason, items, change }: DiagnosticsReport): string {
  if (state === 'timed-out') return `Not ready, so there may be problems that are not listed. ${reason ?? ''}`.trim();
  if (state === 'unavailable') return `Not checked. ${reason ?? ''}`.trim();
  if (!change) return items.length > 0 ? `${countOf(items.length, 'problem')}:` : 'No problems.';
  return items.length > 0 ? `This change adds ${countOf(items.length, 'problem')}:` : 'This change adds no problems.';
}

/** A report in words, for the model. */
export function describeReport(report: DiagnosticsReport): string {
  const { items, change } = report;
  const errorsFirst = items.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  return [
    headline(report),
    ...errorsFirst.slice(0, MAX_LISTED).map(describeDiagnostic),
    items.length > MAX_LISTED && `… and ${items.length - MAX_LISTED} more.`,
    change?.mended && `Mended: ${change.mended}.`,
    change?.existing && `There before, and still there: ${change.existing}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
