// Ends this process's children when it dies without the chance to do so itself.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';

/** Every child carries this variable. Its name is ours alone, so that a Lathe started by Lathe keeps both. */
export const MARK_NAME = `LATHE_TREE_${randomBytes(4).toString('hex').toUpperCase()}`;

// Each line of input lists the process groups alive. The input ends when the app does.
const SCRIPT = `
trap '' HUP INT TERM
while read -r line; do groups=$line; done
marked() {
  if [ -d /proc/self ]; then grep -ls "$1=" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -axEww -o pid=,command= | awk -v name="$1" 'index($0, name "=") { print $1 }'; fi
}
for signal in TERM KILL KILL; do
  found=
  for target in $groups $(marked "$1"); do kill -s $signal -- $target && found=1; done
  [ -n "$found" ] || exit 0
  sleep 0.5
done`;

const leaders = new Set<number>();
let input: Writable | undefined;

function start(): Writable {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'lathe-watchdog', MARK_NAME], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const forget = () => {
    if (input === child.stdin) input = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  child.stdin.on('error', forget);
  if (child.stdin instanceof Socket) child.stdin.unref();
  return child.stdin;
}

function publish(): void {
  // Windows ends the children by itself: they share a job object or a pseudoconsole with the app.
  if (process.platform === 'win32') return;
  input ??= start();
  input.write(`${[...leaders].map((pid) => -pid).join(' ')}\n`);
}

export function watch(leader: number): void {
  leaders.add(leader);
  publish();
}

export function unwatch(leader: number): void {
  if (leaders.delete(leader)) publish();
}
