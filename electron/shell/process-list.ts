import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  leader: number;
  /** Whether its environment holds the mark that was asked for. */
  marked: boolean;
}

/** Empty when the process has ended, or belongs to someone else. */
export const readProcFile = (path: string): Promise<string> => readFile(`/proc/${path}`, 'latin1').catch(() => '');

async function describe(pid: number, mark: string): Promise<ProcessInfo[]> {
  const stat = await readProcFile(`${pid}/stat`);
  // The fields follow the program's name, which may hold anything.
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!state || state === 'Z' || state === 'X') return [];
  const marked = (await readProcFile(`${pid}/environ`)).includes(mark);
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
  const pids = readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid >= lowest);
  const found: ProcessInfo[] = [];
  // In batches, to stay far below the limit on open files.
  while (pids.length > 0) {
    found.push(...(await Promise.all(pids.splice(0, 64).map((pid) => describe(pid, mark)))).flat());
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
