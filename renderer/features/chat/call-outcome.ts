// How a call ended, in the few words at the end of its line.
import type { JobSummary } from '#shared/api/shell.ts';
import type { CallItem, CallState } from '#shared/chat.ts';
import { descriptionOf, IN_BACKGROUND } from '#shared/command-call.ts';
import { formatDuration } from '#shared/text.ts';

export interface Outcome {
  /** `background` is for a command that outlived its call, and that is not known to have ended well or badly. */
  state: CallState | 'background';
  text?: string;
}

/** Only a check passes. "Create the tests folder" is none, though it has the word. */
const DESCRIBES_CHECK = /^(?:(?:re-?)?run\b.*\b(?:tests?|checks?|lint(?:er)?|type-?check)|test|lint|type-?check)\b/i;
const RUNS_CHECK = /\b(?:run|make|npm|pnpm|yarn|cargo|go) (?:test|check|lint|type-?check)\b/;
/** After any of these, an exit code of 0 may be that of another program. */
const HIDES_FAILURE = /[|;\n]|(?<![&>])&(?![&>])/;

function successOf(item: CallItem): string {
  if (item.verdict?.basis === 'harmless') return 'read-only';
  const description = descriptionOf(item);
  const isCheck = description ? DESCRIBES_CHECK.test(description) : RUNS_CHECK.test(item.title);
  return isCheck && !HIDES_FAILURE.test(item.title.trim()) ? 'passed' : 'done';
}

const timed = (milliseconds: number | undefined, text: string) =>
  milliseconds && milliseconds >= 1000 ? `${formatDuration(milliseconds)}, ${text}` : text;

/** A job is forgotten when Lathe quits, and some time after its end. */
function jobOutcome(item: CallItem, job?: JobSummary): Outcome {
  if (!job) return { state: 'background', text: `ran ${IN_BACKGROUND}` };
  if (!job.endedAt) return { state: 'background', text: job.state === 'waiting' ? 'waits for input' : IN_BACKGROUND };
  const milliseconds = job.endedAt - job.startedAt;
  if (job.state === 'stopped') return { state: 'stopped', text: timed(milliseconds, 'stopped') };
  return job.exitCode
    ? { state: 'failed', text: timed(milliseconds, `exit ${job.exitCode}`) }
    : { state: 'done', text: timed(milliseconds, successOf(item)) };
}

export function outcomeOf(item: CallItem, job?: JobSummary): Outcome {
  const { look, state, verdict, progress, result } = item;
  const { summary, milliseconds } = result?.metadata ?? {};
  if (state === 'denied') return { state, text: verdict?.outcome === 'refuse' ? 'refused' : 'denied' };
  if (state === 'stopped' || summary === 'stopped') return { state: 'stopped', text: timed(milliseconds, 'stopped') };
  if (!result) return { state, text: progress?.text };
  const isCommand = look?.kind === 'command';
  if (summary === IN_BACKGROUND) return isCommand ? jobOutcome(item, job) : { state };
  const text = summary ?? (state === 'failed' ? 'failed' : isCommand ? successOf(item) : undefined);
  return { state, text: text && timed(milliseconds, text) };
}
