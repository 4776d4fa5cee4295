import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  leader: number;
  /** Whether its environment holds the mark that was asked for. */
  marked: boolean;
}

/** Nothing when the process has ended, or belongs to someone else. */
export const readProcFile = (path: string): Promise<string | undefined> =>
  readFile(`/proc/${path}`, 'latin1').catch(() => undefined);

async function describe(pid: number, mark: string): Promise<ProcessInfo[]> {
  const stat = (await readProcFile(`${pid}/stat`)) ?? '';
  // The fields follow the program's name, which may hold anything.
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!state || state === 'Z' || state === 'X') return [];
  let environment = await readProcFile(`${pid}/environ`);
  // It is empty for a moment while a process starts another program.
  if (environment === '' && session !== '0') environment = await delay(5).then(() => readProcFile(`${pid}/environ`));
  const marked = environment?.includes(mark) ?? false;
  return [{ pid, parent: Number(parent), leader: Number(session), marked }];
}

function newestPid(): number {
  try {
    return Number(readFileSync('/proc/loadavg', 'latin1').split(' ').at(-1));
  } catch {
    return 0;
  }
}

async function listFromProc(mark: string, since: number): Promise<ProcessInfo[]> {
  const lowest = newestPid() >= since ? since : 0;
  const seen = new Set<number>();
  const found: ProcessInfo[] = [];
  // Again while new ones appear: a daemon forks and exits between the listing and the look at it.
  for (let round = 0; round < 4; round++) {
    const pids = readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid >= lowest && !seen.has(pid));
    if (pids.length === 0) break;
    for (const pid of pids) seen.add(pid);
    // In batches, to stay far below the limit on open files.
    while (pids.length > 0) {
      found.push(...(await Promise.all(pids.splice(0, 64).map((pid) => describe(pid, mark)))).flat());
    }
  }
  return found;
}

async function listFromPs(mark: string): Promise<ProcessInfo[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,stat=,command='], {
    maxBuffer: 256_000_000,
  }).catch(() => ({ stdout: '' }));
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), leader: Number(group), marked: line.includes(mark) }];
  });
}

/** The living processes. Those older than the pid `since` may be left out, which makes the list far cheaper. */
export const listProcesses = (mark: string, since = 0): Promise<ProcessInfo[]> =>
  process.platform === 'linux' ? listFromProc(mark, since) : listFromPs(mark);
