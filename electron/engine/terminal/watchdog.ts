// Ends this process's children when it dies without the chance to do so itself.
import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { withoutTerminals } from '../../base/descriptors.ts';
import { LIMIT_PATTERN, MARK_NAME } from './marks.ts';

// Each line of input lists the process groups alive. The input ends when the app does.
const SCRIPT = `
trap '' HUP INT TERM
while read -r line; do groups=$line; done
marked() {
  if [ -d /proc/self ]; then grep -ls -e "$1=" -e "$2" /proc/[0-9]*/environ /proc/[0-9]*/limits | cut -d/ -f3
  else ps -axEww -o pid=,command= | awk -v name="$1" 'index($0, name "=") { print $1 }'; fi
}
for signal in TERM KILL KILL; do
  found=
  for target in $groups $(marked "$@"); do kill -s $signal -- $target && found=1; done
  [ -n "$found" ] || exit 0
  sleep 0.5
done`;

const leaders = new Set<number>();
let input: Writable | null = null;

function start(): Writable | null {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'lathe-watchdog', MARK_NAME, LIMIT_PATTERN], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: withoutTerminals('pipe', 'ignore', 'ignore'),
  });
  const forget = () => {
    if (input === child.stdin) input = null;
  };
  child.on('error', forget).on('exit', forget).unref();
  child.stdin?.on('error', forget);
  if (child.stdin instanceof Socket) child.stdin.unref();
  return child.stdin;
}

function publish(): void {
  // Windows ends the children by itself: they share a job object or a pseudoconsole with the app.
  if (process.platform === 'win32') return;
  input ??= start();
  input?.write(`${[...leaders].map((pid) => -pid).join(' ')}\n`);
}

export function watch(leader: number): void {
  leaders.add(leader);
  publish();
}

export function unwatch(leader: number): void {
  if (leaders.delete(leader)) publish();
}
