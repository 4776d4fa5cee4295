import { CircleCheck, CircleHelp, CircleX, TriangleAlert } from 'lucide-react';
import type { ReviewState } from '#renderer/store/review-choices.ts';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import { describeCoverage } from '#shared/diagnostics-text.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';

function verdictOf({ state, items, change }: DiagnosticsReport) {
  const errors = items.filter(({ severity }) => severity === 'error').length;
  const warnings = items.length - errors;
  const found = [errors > 0 && countOf(errors, 'error'), warnings > 0 && countOf(warnings, 'warning')]
    .filter(Boolean)
    .join(' and ');
  const mended = change?.mended ? `, mends ${change.mended}` : '';
  if (found) {
    const text = `${change ? 'adds' : 'has'} ${found}${mended}${state === 'fresh' ? '' : ' so far'}`;
    return errors > 0 ? { Icon: CircleX, tone: 'danger', text } : { Icon: TriangleAlert, tone: 'warning', text };
  }
  if (state === 'fresh') return { Icon: CircleCheck, tone: 'success', text: `adds no errors${mended}` };
  return { Icon: CircleHelp, tone: 'neutral', text: state === 'partial' ? `checked in part${mended}` : 'not checked' };
}

/** The language server's opinion of the review as it stands. Nothing, where none covers its files. */
export function Preflight({ review: { checked, choices } }: { review: ReviewState }) {
  if (checked?.refusal) {
    return (
      <output className="preflight" data-tone="danger">
        <CircleX /> {checked.refusal}
      </output>
    );
  }
  if (checked && !checked.report) return null;
  if (!checked?.report || checked.choices !== choices) {
    return (
      <output className="preflight" data-tone="neutral">
        <Spinner /> checking…
      </output>
    );
  }
  const { report } = checked;
  const { Icon, tone, text } = verdictOf(report);
  return (
    <>
      <output className="preflight" data-tone={tone}>
        <Icon /> {text}
      </output>
      <span className="preflight-coverage">{[describeCoverage(report), report.reason].filter(Boolean).join(' ')}</span>
    </>
  );
}
