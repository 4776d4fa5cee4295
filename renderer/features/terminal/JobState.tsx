import { useEffect, useState } from 'react';
import { Dot } from '#renderer/ui/Badge.tsx';
import type { Tone } from '#renderer/ui/theme.ts';
import type { JobSummary } from '#shared/api/shell.ts';
import { formatDuration } from '#shared/text.ts';

function describe({ state, exitCode }: JobSummary): [string, Tone] {
  if (state === 'waiting') return ['Waiting for input', 'warning'];
  if (state === 'running') return ['Running', 'accent'];
  if (state === 'stopped') return ['Stopped', 'neutral'];
  return exitCode ? [`Exit ${exitCode}`, 'danger'] : ['Done', 'success'];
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
