// A job's state in words.
import { constants } from 'node:os';
import type { Job } from './job.ts';

/** A shell reports death by a signal as 128 plus the signal's number. */
function exitOf(code: number | undefined): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  return signal ? `${code} (${signal})` : `${code}`;
}

/** For the model. */
export function statusOf(job: Job): string {
  const exit = `Exit code ${exitOf(job.exitCode)}.`;
  if (job.state === 'ended') return exit;
  if (job.state === 'stopped') return job.stoppedBy === 'user' ? 'Stopped by the user.' : 'Stopped.';
  const waiting = job.state === 'waiting' ? ' It seems to wait for input, which only the user can type.' : '';
  if (job.exitCode !== undefined) return `${exit} Processes that it started run on.${waiting}`;
  return `${job.backgroundedBy === 'user' ? 'The user sent it to the background. ' : ''}Still running.${waiting}`;
}

/** For the call's line in the chat. */
export function summaryOf(job: Job): string | undefined {
  if (job.state === 'stopped') return 'stopped';
  if (job.exitCode) return `exit ${exitOf(job.exitCode)}`;
  return job.isOver ? undefined : 'in the background';
}
