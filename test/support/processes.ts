import { readFileSync } from 'node:fs';
import type { Scratch } from './scratch.ts';

/** A zombie, which a container's first process may never collect, does not count. */
export function isAlive(pid: number) {
  try {
    if (process.platform === 'linux') return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Gives the project `./linger`, which notes its process id and sleeps. */
export function lingerers(place: Scratch) {
  place.write('linger', `#!/bin/sh\necho $$ >> '${place.path('../pids')}'\nexec sleep 300\n`, 0o755);
  const started = () => (place.exists('../pids') ? place.read('../pids').split('\n').filter(Boolean).map(Number) : []);
  return { started: () => started().length, alive: () => started().filter(isAlive).length };
}

/** Starts four lingerers, each of which is hard to find or to end in its own way. */
export const ESCAPEES = [
  './linger &',
  `(perl -MPOSIX -e 'setsid; exec "./linger"' &);`,
  'env -i ./linger &',
  `(trap '' TERM HUP; ./linger &);`,
].join(' ');
