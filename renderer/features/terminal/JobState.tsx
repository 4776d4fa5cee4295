import { useEffect, useState } from 'react';
import { Dot } from '#renderer/ui/Badge.tsx';
import type { Tone } from '#renderer/ui/theme.ts';
import type { JobSummary } from '#shared/api/shell.ts';

function describe({ state, exitCode }: JobSummary): [string, Tone] {
  if (state === 'waiting') return ['Waiting for input', 'warning'];
  if (state === 'running') return ['Running', 'accent'];
  if (state === 'stopped') return ['Stopped', 'neutral'];
  return exitCode ? [`Exit ${exitCode}`, 'danger'] : ['Done', 'success'];
}

function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A command's state, and how long it has run. */
export function JobState({ job }: { job: JobSummary }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (job.endedAt) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [job.endedAt]);

  const [text, tone] = describe(job);
  return (
    <span className="job-state" data-state={job.state}>
      <Dot tone={tone} />
      <span aria-live="polite">{text}</span>
      <span className="faint">{formatDuration((job.endedAt ?? now) - job.startedAt)}</span>
    </span>
  );
}
