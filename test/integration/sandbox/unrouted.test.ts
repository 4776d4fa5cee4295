import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { Unrouted } from '#electron/engine/sandbox/network/unrouted.ts';

const hasNetworks = spawnSync('unshare', ['-rn', 'true']).status === 0;

test.runIf(hasNetworks)('a connection that finds no route is told of once', async () => {
  // In a new network even loopback is down, so nothing leaves the machine.
  const script = 'echo; while read; do (: </dev/tcp/127.0.0.1/9) 2>/dev/null; echo; done';
  const child = spawn('unshare', ['-rn', 'bash', '-c', script]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const unrouted = new Unrouted(child.pid);
  expect(unrouted.takeNote()).toBeUndefined();
  child.stdin.write('\n');
  await once(child.stdout, 'data');
  expect([unrouted.takeNote(), unrouted.takeNote()]).toEqual([expect.stringContaining('numeric address'), undefined]);
});
