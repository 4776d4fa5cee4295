// node-pty leaves its end of each terminal open across exec. Any child could type into a command through it.
import type { StdioOptions } from 'node:child_process';
import { openSync, readdirSync, readlinkSync } from 'node:fs';
import { probe } from './system-errors.ts';

/** For a bash script that node-pty starts. */
export const CLOSE_INHERITED = 'for fd in /dev/fd/*; do fd=${fd##*/}; [[ $fd == [012] ]] || eval "exec $fd>&-"; done';

let nothing: number | undefined;

function isTerminal(descriptor: number): boolean {
  return probe(() => /^\/dev\/(pts\/)?ptmx$/.test(readlinkSync(`/proc/self/fd/${descriptor}`))) ?? false;
}

/** `stdio` for a child that lives long, with /dev/null in each terminal's place. Only Linux passes them on. */
export function withoutTerminals(...standard: ('pipe' | 'ignore' | 'ipc')[]): StdioOptions {
  if (process.platform !== 'linux') return standard;
  const terminals = readdirSync('/proc/self/fd').map(Number).filter(isTerminal);
  return Array.from(
    { length: Math.max(standard.length - 1, ...terminals) + 1 },
    (_, index) => standard[index] ?? (terminals.includes(index) ? (nothing ??= openSync('/dev/null', 'r')) : 'ignore'),
  );
}
