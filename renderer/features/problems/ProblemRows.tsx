import { CircleX, TriangleAlert, Wrench } from 'lucide-react';
import { showFile } from '#renderer/store/files.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { IconButton } from '#renderer/ui/Button.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import type { Diagnostic } from '#shared/diagnostics.ts';
import { askToFix } from './ask-to-fix.ts';

export const FileRow = ({ path, problems }: { path: string; problems: Diagnostic[] }) => (
  <div className="problems-file">
    <FilePath path={path} />
    <Badge>{problems.length}</Badge>
    <span className="spacer" />
    <IconButton size="small" icon={Wrench} label={`Ask to fix ${path}`} onClick={() => askToFix(problems)} />
  </div>
);

export function ProblemRow({ problem }: { problem: Diagnostic }) {
  const { path, line, column, severity, message, source, code } = problem;
  const Icon = severity === 'error' ? CircleX : TriangleAlert;
  return (
    <div className="problem" data-tone={severity === 'error' ? 'danger' : 'warning'}>
      <button type="button" className="problem-link" title={message} onClick={() => showFile({ path, line, column })}>
        <Icon aria-label={severity} />
        <span className="problem-message">
          {message} <span className="faint">{[source, code].filter(Boolean).join(' ')}</span>
        </span>
        <span className="mono faint">
          {line}:{column}
        </span>
      </button>
      <IconButton size="small" icon={Wrench} label={`Ask to fix line ${line}`} onClick={() => askToFix([problem])} />
    </div>
  );
}
