import { CircleStop, SquareTerminal } from 'lucide-react';
import { goToTerminal, isLive, openShell, stopJob, useShell } from '#renderer/store/shell.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import type { JobSummary } from '#shared/api/shell.ts';
import { JobState } from './JobState.tsx';
import { OwnShell } from './OwnShell.tsx';
import { ShellRow } from './ShellRow.tsx';
import { TerminalView } from './TerminalView.tsx';
import './terminal.css';

function JobRow({ job, isShown }: { job: JobSummary; isShown: boolean }) {
  return (
    <li className="job-row">
      <button type="button" aria-current={isShown} title={job.description} onClick={() => goToTerminal(job.id)}>
        <span className="spacer truncate mono">{job.command}</span>
        <JobState job={job} />
      </button>
      {isLive(job) && (
        <IconButton
          icon={CircleStop}
          size="small"
          label="Stop job"
          aria-description={job.command}
          onClick={() => stopJob(job.id)}
        />
      )}
    </li>
  );
}

export function TerminalTab() {
  const { jobs = [], own, shownId } = useShell();
  const listed = jobs.filter(({ inBackground }) => inBackground).toReversed();
  const shown = listed.find(({ id }) => id === shownId);
  const shell = own.find(({ id }) => id === shownId) ?? own.find(({ hasEnded }) => !hasEnded) ?? own[0];
  return (
    <div className="terminal-tab">
      {(listed.length > 0 || own.length > 1) && (
        <ul className="job-list" aria-label="Terminals">
          {own.length === 0 && (
            <li className="job-row">
              <button type="button" aria-current={!shown} onClick={() => void openShell()}>
                <SquareTerminal />
                Your shell
              </button>
            </li>
          )}
          {own.map((each) => (
            <ShellRow key={each.id} shell={each} isShown={!shown && each === shell} />
          ))}
          {listed.map((job) => (
            <JobRow key={job.id} job={job} isShown={job === shown} />
          ))}
        </ul>
      )}
      {shown ? <TerminalView shellId={shown.id} kind="job" label="Job input" /> : <OwnShell shell={shell} />}
    </div>
  );
}
