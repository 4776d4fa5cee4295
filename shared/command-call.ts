// What the user reads of a call that ran a command.
import type { CallItem } from './chat.ts';

/** The summary of a call that returned while its command ran on. */
export const IN_BACKGROUND = 'in the background';

/** What the model is told of a job that is silent so far. */
export const NO_OUTPUT_YET = '(no output yet)';

const COMMAND_TOOLS = new Set(['bash', 'job_output', 'job_kill']);

/** The line with which `statusOf` tells the model of a command's state. */
const STATUS_LINE =
  /^(Exit code -?\d+[.,]|Stopped( by the user)?\.|(The user sent it to the background\. )?Still running\.).*\n?/gm;

export const hasCommandOutput = ({ name }: CallItem): boolean => COMMAND_TOOLS.has(name);

/** A result without its status line, which was true only at the time. Notes can follow that line, and are kept. */
export function withoutStatus(result: string): string {
  const status = [...result.matchAll(STATUS_LINE)].at(-1);
  if (!status) return result;
  const rest = (result.slice(0, status.index) + result.slice(status.index + status[0].length)).trimEnd();
  return rest === NO_OUTPUT_YET ? '(no output when it went to the background)' : rest;
}

/** What the model says that its command does. Empty if it said nothing, or only gave the command again. */
export function descriptionOf({ name, title, arguments: json }: CallItem): string {
  if (name !== 'bash') return '';
  try {
    const { description } = JSON.parse(json) as { description?: unknown };
    return typeof description === 'string' && description.trim() !== title.trim() ? description.trim() : '';
  } catch {
    // The call's result says that its arguments are malformed.
    return '';
  }
}
