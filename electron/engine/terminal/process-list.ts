import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { logFailure } from '../../base/log.ts';
import { ignoreSystemError, probe } from '../../base/system-errors.ts';
import { markInEnvironment, markInLimits } from './marks.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  leader: number;
  mark: string | undefined;
}

/** Keeps each turn of the event loop short, and the open files few. */
const BATCH_SIZE = 64;

/** Nothing when the process has ended, or belongs to someone else. */
export const readProcFile = (path: string): Promise<string | undefined> =>
  readFile(`/proc/${path}`, 'latin1').catch(ignoreSystemError);

/** For the files that the kernel fills without waiting on the process. */
function readProcFileNow(path: string): string {
  return probe(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

function statOf(pid: number) {
  const stat = readProcFileNow(`${pid}/stat`);
  // The fields follow the program's name, which may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    state: fields[0],
    parent: Number(fields[1]),
    leader: Number(fields[3]),
    foreground: Number(fields[5]),
    started: Number(fields[19]),
  };
}

/** On Linux, the name of the program that a shell has handed its terminal to. */
export function foregroundProgramOf(shell: number): string | undefined {
  const { foreground } = statOf(shell);
  if (!(foreground > 0) || foreground === shell) return undefined;
  // The first program of a pipeline may have ended.
  return readProcFileNow(`${foreground}/comm`).trim() || 'a program';
}

async function describe(pid: number, appStarted: number): Promise<ProcessInfo[]> {
  const { state, parent, leader, started } = statOf(pid);
  if (!state || state === 'Z' || state === 'X' || leader === 0 || started < appStarted) return [];
  const mark = markInLimits(readProcFileNow(`${pid}/limits`));
  if (mark) return [{ pid, parent, leader, mark }];
  let environment = await readProcFile(`${pid}/environ`);
  // It is empty for a moment while a process starts another program.
  if (environment === '') environment = await delay(2).then(() => readProcFile(`${pid}/environ`));
  return [{ pid, parent, leader, mark: markInEnvironment(environment ?? '') }];
}

async function listFromProc(isWanted: (pid: number) => boolean): Promise<ProcessInfo[]> {
  const appStarted = statOf(process.pid).started;
  const seen = new Set<number>();
  const found: ProcessInfo[] = [];
  // Again while new ones appear: a daemon forks and exits between the listing and the look at it.
  for (let round = 0; round < 4; round++) {
    const pids = readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && isWanted(pid) && !seen.has(pid));
    if (pids.length === 0) break;
    for (const pid of pids) seen.add(pid);
    while (pids.length > 0) {
      found.push(...(await Promise.all(pids.splice(0, BATCH_SIZE).map((pid) => describe(pid, appStarted)))).flat());
      await nextTurn();
    }
  }
  return found;
}

async function listFromPs(): Promise<ProcessInfo[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,stat=,command='], {
    maxBuffer: 256_000_000,
  });
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), leader: Number(group), mark: markInEnvironment(line) }];
  });
}

let running: Promise<unknown> = Promise.resolve();
let queued: Promise<ProcessInfo[]> | undefined;

/** The living processes that may descend from the app. Callers share a listing, but never one begun before they asked. */
export function listProcesses(): Promise<ProcessInfo[]> {
  queued ??= running.then(() => {
    queued = undefined;
    const listing = process.platform === 'linux' ? listFromProc(() => true) : listFromPs();
    return listing.catch(logFailure('Listing processes')).then((found) => found ?? []);
  });
  running = queued;
  return queued;
}

/** Includes every process started after `pid`, which is recent. On Linux that is far cheaper than the whole list. */
export function listProcessesAfter(pid: number): Promise<ProcessInfo[]> {
  const newest = Number(readProcFileNow('loadavg').split(' ').at(-1));
  return newest >= pid ? listFromProc((one) => one > pid) : listProcesses();
}
