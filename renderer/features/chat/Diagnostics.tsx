import { CircleCheck, CircleHelp, CircleX, Clock, TriangleAlert } from 'lucide-react';
import { showFile } from '#renderer/store/files.ts';
import { openTab } from '#renderer/store/layout.ts';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import { describeCoverage } from '#shared/diagnostics-text.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';

const MAX_SHOWN = 3;

/** The problems that the language servers reported after a change. */
export function Diagnostics({ report }: { report: DiagnosticsReport }) {
  const { state, reason, items, change } = report;
  const problems = items.filter(({ severity }) => severity === 'error' || severity === 'warning');
  const showProblems = () => openTab('problems');
  return (
    <>
      {problems.slice(0, MAX_SHOWN).map(({ severity, path, line, column, message }, index) => (
        <button
          key={index}
          type="button"
          className="call-note"
          data-tone={severity === 'error' ? 'danger' : 'warning'}
          onClick={() => showFile({ path, line, column })}
        >
          {severity === 'error' ? <CircleX size={12} /> : <TriangleAlert size={12} />}
          <FilePath path={`${path}:${line}`} />
          <span className="truncate">{message}</span>
        </button>
      ))}
      {problems.length > MAX_SHOWN && (
        <button type="button" className="call-note" onClick={showProblems}>
          and {countOf(problems.length - MAX_SHOWN, 'more problem')}
        </button>
      )}
      {change && change.mended > 0 && (
        <p className="call-note" data-tone="success">
          <CircleCheck size={12} />
          mended {countOf(change.mended, 'error')}
        </p>
      )}
      {state === 'partial' && (
        <p className="call-note">
          <CircleHelp size={12} />
          {describeCoverage(report)} {reason}
        </p>
      )}
      {state === 'timed-out' && (
        <p className="call-note">
          <Clock size={12} />
          Not checked in time. {reason}
        </p>
      )}
    </>
  );
}
