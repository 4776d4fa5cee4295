import { probe } from './system-errors.ts';

/** False if the process has ended, or is not ours. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  // On Windows a terminal's process id is 0 until it has started, and 0 would mean Lathe itself.
  if (pid === 0) return false;
  return probe(() => process.kill(pid, signal)) ?? false;
}
