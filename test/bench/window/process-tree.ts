import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const QUIET_MS = 500;

/** Empty for a process or a thread that has ended meanwhile. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** The fields of `stat` after the program's name. */
const statOf = (pid: number) => read(pid, 'stat').split(') ').at(-1)!.split(' ');

function treeOf(root: number): number[] {
  const parents = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: Number(statOf(pid)[1]) }));
  const from = (top: number): number[] => [
    top,
    ...parents.flatMap(({ pid, parent }) => (parent === top ? from(pid) : [])),
  ];
  return from(root);
}

const sumOver = (root: number, measure: (pid: number) => number) =>
  treeOf(root).reduce((sum, pid) => sum + (measure(pid) || 0), 0);

export const residentMegabytes = (pid: number): number =>
  Number(/^VmRSS:\s+(\d+)/m.exec(read(pid, 'status'))?.[1]) / 1024;

/** Proportional set size, in which a page that processes share counts once. */
export const treeMegabytes = (root: number): number =>
  sumOver(root, (pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1])) / 1024;

/** In hundredths of a second. */
function ticksOf(pid: number): number {
  const [user, system] = statOf(pid).slice(11);
  return Number(user) + Number(system);
}

export const treeTicks = (root: number): number => sumOver(root, ticksOf);

/** Of the processes that run the same program as `root`. */
export const ownTicks = (root: number): number =>
  sumOver(root, (pid) => (read(pid, 'comm') === read(root, 'comm') ? ticksOf(pid) : 0));

/** Waits until the tree does no more than blink a caret. */
export async function untilIdle(root: number): Promise<void> {
  for (let before = -Infinity, now = treeTicks(root); now - before > 2; [before, now] = [now, treeTicks(root)]) {
    await setTimeout(QUIET_MS);
  }
}
