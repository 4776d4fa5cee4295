import { ArrowDownToLine, Square, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { isLive, sendToBackground, showJob, stopJob, useShell } from '#renderer/store/shell.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { JobState } from './JobState.tsx';
import { TerminalView } from './TerminalView.tsx';
import './terminal.css';

/** A command's terminal inside its call. `fallback` is drawn once the terminal is no longer kept. */
export function CommandTerminal({ shellId, fallback }: { shellId: string; fallback?: ReactNode }) {
  const job = useShell(({ jobs }) => jobs?.find(({ id }) => id === shellId));
  if (!job) return fallback;
  return (
    <div className="command-terminal" data-state={job.state}>
      <TerminalView shellId={shellId} kind="inline" label="Command input" />
      <div className="command-terminal-bar">
        <JobState job={job} />
        <span className="spacer truncate muted">{job.state === 'waiting' && 'Click above to type'}</span>
        {job.inBackground && (
          <Button variant="ghost" size="small" icon={SquareTerminal} onClick={() => showJob(shellId)}>
            Show job
          </Button>
        )}
        {isLive(job) && !job.inBackground && (
          <Button variant="ghost" size="small" icon={ArrowDownToLine} onClick={() => sendToBackground(shellId)}>
            Send to background
          </Button>
        )}
        {isLive(job) && (
          <Button variant="ghost" size="small" icon={Square} aria-label="Stop command" onClick={() => stopJob(shellId)}>
            Stop
          </Button>
        )}
      </div>
    </div>
  );
}
