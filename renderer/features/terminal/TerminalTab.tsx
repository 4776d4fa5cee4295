import { CircleStop, SquareTerminal } from 'lucide-react';
import { isLive, stopJob, useShell } from '#renderer/store/shell.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import type { JobSummary } from '#shared/api/shell.ts';
import { JobState } from './JobState.tsx';
import { OwnShell } from './OwnShell.tsx';
import { TerminalView } from './TerminalView.tsx';
import './terminal.css';

const show = (shownId?: string) => useShell.setState({ shownId });

function JobRow({ job, isShown }: { job: JobSummary; isShown: boolean }) {
  return (
    <li className="job-row">
      <button type="button" aria-current={isShown} title={job.description} onClick={() => show(job.id)}>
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
  const { jobs = [], shownId } = useShell();
  const listed = jobs.filter(({ inBackground }) => inBackground).toReversed();
  const shown = listed.find(({ id }) => id === shownId);
  return (
    <div className="terminal-tab">
      {listed.length > 0 && (
        <ul className="job-list" aria-label="Terminals">
          <li className="job-row">
            <button type="button" aria-current={!shown} onClick={() => show()}>
              <SquareTerminal />
              Your shell
            </button>
          </li>
          {listed.map((job) => (
            <JobRow key={job.id} job={job} isShown={job === shown} />
          ))}
        </ul>
      )}
      {shown ? <TerminalView shellId={shown.id} kind="job" label="Job input" /> : <OwnShell />}
    </div>
  );
}
