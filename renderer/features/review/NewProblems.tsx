import { CircleX, TriangleAlert } from 'lucide-react';
import { showFile } from '#renderer/store/files.ts';
import { showInReview } from '#renderer/store/review-choices.ts';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import type { Diagnostic } from '#shared/diagnostics.ts';

const MAX_LISTED = 100;

interface NewProblemsProps {
  approvalId: string;
  problems: Diagnostic[];
  /** The review's files. A problem may lie in another. */
  reviewed: string[];
}

export function NewProblems({ approvalId, problems, reviewed }: NewProblemsProps) {
  const show = ({ path, line }: Diagnostic) =>
    reviewed.includes(path) ? showInReview(approvalId, path, line) : showFile({ path, line });
  return (
    <ul className="new-problems" aria-label="Problems that this change adds">
      {problems.slice(0, MAX_LISTED).map((problem, index) => (
        <li key={index}>
          <button type="button" title={problem.message} onClick={() => show(problem)}>
            {problem.severity === 'error' ? <CircleX data-tone="danger" /> : <TriangleAlert data-tone="warning" />}
            <span className="truncate spacer">{problem.message}</span>
            <FilePath path={`${problem.path}:${problem.line}`} />
          </button>
        </li>
      ))}
    </ul>
  );
}
