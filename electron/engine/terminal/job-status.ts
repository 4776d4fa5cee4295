// A job's state in words.
import { constants } from 'node:os';
import { IN_BACKGROUND } from '#shared/command-call.ts';
import type { Job } from './job.ts';

/** A shell reports death by a signal as 128 plus the signal's number, and a program may exit with that code too. */
function exitOf(code: number | undefined): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  return signal ? `Exit code ${code}, which usually means ${signal}.` : `Exit code ${code}.`;
}

function needOf(job: Job): string {
  if (job.state === 'waiting') return ' It seems to wait for input, which only the user can type.';
  return job.output.screen.isCovered ? ' It is a full-screen program, and you cannot press its keys.' : '';
}

/** For the model. `withoutStatus` knows these words, and keeps them from the user. */
export function statusOf(job: Job): string {
  if (job.state === 'ended') return exitOf(job.exitCode);
  if (job.state === 'stopped') return job.stoppedBy === 'user' ? 'Stopped by the user.' : 'Stopped.';
  if (job.exitCode !== undefined) return `${exitOf(job.exitCode)} Processes that it started run on.${needOf(job)}`;
  return `${job.backgroundedBy === 'user' ? 'The user sent it to the background. ' : ''}Still running.${needOf(job)}`;
}

/** For the call's line in the chat. */
export function summaryOf(job: Job): string | undefined {
  if (job.state === 'stopped') return 'stopped';
  if (job.exitCode) return `exit ${job.exitCode}`;
  return job.isOver ? undefined : IN_BACKGROUND;
}
