import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../support/scratch.ts';
import { ScriptedModel, type Step } from '../support/scripted-model.ts';

export const LATHE = [join(import.meta.dirname, '../../resources/bin/lathe'), 'run', '--yolo'];

const peakMegabytes = (pid?: number) =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

/** Plays one turn against an instant model. A step's time runs from the model's reply to the next request's arrival. */
export async function timedRun(place: Scratch, steps: Step[], command = (_url: string) => [...LATHE, 'Do the task.']) {
  const replied: number[] = [];
  let peak = 0;
  const last = () => ((peak = peakMegabytes(child.pid)), 'All done.');
  const model = await ScriptedModel.start(
    [...steps, last].map((step): Step => (response, body) => {
      response.once('finish', () => replied.push(performance.now()));
      // Hundreds of whole histories would slow the model down.
      model.requests.fill(undefined, 1, -1);
      return typeof step === 'function' ? step(response, body) : step;
    }),
  );
  place.configure(model.config({ context_window: 100_000_000 }));
  const [program, ...args] = command(model.url);
  const started = performance.now();
  const env = { ...place.env, ELECTRON_RUN_AS_NODE: '1' };
  const child = spawn(program, args, { cwd: place.root, env, stdio: 'ignore' });
  const [status] = await once(child, 'exit');
  model.close();
  assert.equal(status, 0);
  assert.equal(model.arrivals.length, steps.length + 1);
  return {
    start: model.arrivals[0] - started,
    steps: steps.map((_, index) => model.arrivals[index + 1] - replied[index]),
    peak,
    results: model.results,
  };
}

/** The least that any program on the same runtime does: start, and make one request. */
export const bareRun = (place: Scratch) =>
  timedRun(place, [], (url) => [
    process.execPath,
    '-e',
    `require('node:http').request('${url}', { method: 'POST' }, (reply) => reply.resume()).end('{"tools":[0]}')`,
  ]);
