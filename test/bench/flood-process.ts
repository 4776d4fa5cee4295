// One flood through the real shell, read as a window would read it. Prints its figures as JSON.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import { Terminals } from '#electron/engine/terminal/terminals.ts';
import { Scratch } from '../support/scratch.ts';
import type { Flood } from './flood.ts';

const place = new Scratch();
const { root, dataDir } = place;
const shell = new Terminals({
  root,
  dataDir,
  capabilities: { showsTerminals: true },
  environment: () => place.env,
  emit() {},
} as never);
const line = 'compiling module 12345 of a large project, with a warning about an unused name';
const command = `echo FIRST; yes '${line}' | head -c ${Number(process.argv[2]) * 1e6}; echo LAST`;
const request = { chatId: 'chat', command, description: '', cwd: root, wrapper: [], env: {} };

const job = await shell.start(request, new AbortController().signal);
const began = performance.now();
const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();
// As in the app, a piece is let go once it is read.
const readFrom = (from: number) => shell.read(job.id, from).then(({ next, ended }) => (ended ? undefined : next));
for (let from: number | undefined = 0; from !== undefined; from = await readFrom(from)) await delay(16);
const text = await job.output.takeNew();
assert(text.startsWith('FIRST') && text.endsWith('LAST'));
await shell.close();

const figures: Flood = {
  peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
  savedMegabytes: Math.round(statSync(`${dataDir}/output/chat/${job.id}.txt`).size / 1e5) / 10,
  longestStallMs: Math.round(stalls.max / 1e6),
  seconds: Math.round((performance.now() - began) / 100) / 10,
};
place.remove();
console.log(JSON.stringify(figures));
