import { ArrowDownToLine, CircleStop } from 'lucide-react';
import { isLive, sendToBackground, stopJob, useShell } from '#renderer/store/shell.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { COMMANDS } from '#shared/commands.ts';
import { JobState } from './JobState.tsx';
import { TerminalView } from './TerminalView.tsx';
import './terminal.css';

/** A command's or a job's terminal, inside its call. */
export function CommandTerminal({ shellId }: { shellId: string }) {
  const job = useShell(({ jobs }) => jobs?.find(({ id }) => id === shellId));
  if (!job) return null;
  return (
    <div className="command-terminal" data-state={job.state}>
      <TerminalView shellId={shellId} kind="inline" label="Command input" />
      <div className="command-terminal-bar">
        <JobState job={job} />
        {job.state === 'waiting' && (
          <Button
            variant="ghost"
            size="small"
            shortcut={COMMANDS['focus-approval'].shortcut}
            onClick={(event) => event.currentTarget.closest('.command-terminal')?.querySelector('textarea')?.focus()}
          >
            Click to type
          </Button>
        )}
        <span className="spacer" />
        {isLive(job) && !job.inBackground && (
          <Button
            variant="ghost"
            size="small"
            icon={ArrowDownToLine}
            aria-label="Send to background"
            onClick={() => sendToBackground(shellId)}
          >
            Background
          </Button>
        )}
        {isLive(job) && (
          <Button
            variant="ghost"
            size="small"
            icon={CircleStop}
            aria-label="Stop command"
            onClick={() => stopJob(shellId)}
          >
            Stop
          </Button>
        )}
      </div>
    </div>
  );
}
