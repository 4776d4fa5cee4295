import type { ToolResult } from '#shared/tool-result.ts';
import { statusOf, summaryOf } from '../shell/job-status.ts';
import type { Job } from '../shell/job.ts';

/** A job's new output and its state. `silence` stands in for no output. */
export async function jobResult(job: Job, silence: string): Promise<ToolResult> {
  // Taken together, before anything is awaited: a job said to be over has no more output.
  const status = statusOf(job);
  const summary = summaryOf(job);
  job.isEndReported = job.isOver;
  const output = await job.transcript.takeNew();
  return { content: `${output || silence}\n\n${status}`, metadata: { summary } };
}
