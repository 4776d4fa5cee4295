import type { ToolResult } from '#shared/tool-result.ts';
import { statusOf, summaryOf } from '../terminal/job-status.ts';
import type { Job } from '../terminal/job.ts';

/** A job's new output and its state. `silence` stands in for no output. */
export async function jobResult(job: Job, silence = '(no new output)'): Promise<ToolResult> {
  // Taken together, before anything is awaited: a job said to be over has no more output.
  const status = statusOf(job);
  const summary = summaryOf(job);
  job.isEndReported = job.isOver;
  const output = await job.output.takeNew();
  const notes = (await job.takeNotes(output)).map((note) => `${note}\n`).join('');
  return { content: `${output || silence}\n\n${notes}${status}`, metadata: { summary } };
}
