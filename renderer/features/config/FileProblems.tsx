import type { ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { ConfigProblem, ConfigStatus } from '#shared/config.ts';
import { openSettingsFile } from './open-file.ts';
import { placeLabel } from './wording.ts';
import './config.css';

interface FileProblemProps {
  problem: ConfigProblem;
  status: ConfigStatus;
  /** Further buttons. */
  children?: ReactNode;
}

export function FileProblem({ problem, status, children }: FileProblemProps) {
  const isFatal = status.problems.includes(problem);
  return (
    <Notice
      tone={isFatal ? 'danger' : 'warning'}
      actions={
        <>
          <Button size="small" onClick={() => openSettingsFile(problem.file, status, problem.line)}>
            Open file
          </Button>
          {children}
        </>
      }
    >
      <strong>{placeLabel(problem, status)}:</strong> {problem.cause}
      {isFatal && <span className="muted"> Allow rules are paused until the file is fixed.</span>}
    </Notice>
  );
}

export const FileProblems = ({ status }: { status: ConfigStatus }) =>
  [...status.problems, ...status.notes].map((problem) => (
    <FileProblem key={problem.message} problem={problem} status={status} />
  ));
