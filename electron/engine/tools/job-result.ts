import type { ToolResult } from '#shared/tool-result.ts';
import { statusOf, summaryOf } from '../terminal/job-status.ts';
import type { Job } from '../terminal/job.ts';
import { sandboxSignIn } from '../terminal/sandbox-signs.ts';

const HIDDEN_FAILURE =
  'If the sandbox stopped a part of this, run that part alone, with no pipe: when it fails, the user is asked to run it outside.';
const LATE_FAILURE =
  'The sandbox may have stopped it. Run the same command again, and the user is asked to run it outside.';

/** A job's new output and its state. `silence` stands in for no output. */
export async function jobResult(job: Job, silence: string): Promise<ToolResult> {
  // Taken together, before anything is awaited: a job said to be over has no more output.
  const status = statusOf(job);
  const summary = summaryOf(job);
  job.isEndReported = job.isOver;
  const output = await job.output.takeNew();
  const sign = job.request.confined ? sandboxSignIn(output) : undefined;
  if (sign) job.seemsBlocked = true;
  const hint = sign === 'strong' && job.exitCode === 0 ? `\n${HIDDEN_FAILURE}` : '';
  const notes = (await job.takeNotes(output)).map((note) => `${note}\n`).join('');
  return { content: `${output || silence}\n\n${notes}${status}${hint}`, metadata: { summary } };
}

/** As `jobResult`, once the call that started the job has returned and can no longer ask the user. */
export async function laterResult(job: Job): Promise<ToolResult> {
  const result = await jobResult(job, '(no new output)');
  return job.isBlocked ? { ...result, content: `${result.content}\n${LATE_FAILURE}` } : result;
}
