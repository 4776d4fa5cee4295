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
export async function timedRun(place: Scratch, steps: Step[], command = () => [...LATHE, 'Do the task.']) {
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
  const [program, ...args] = command();
  const started = performance.now();
  const child = spawn(program, args, { cwd: place.root, env: place.env, stdio: 'ignore' });
  const [status] = await once(child, 'exit');
  model.close();
  assert.equal(status, 0);
  assert.equal(model.arrivals.length, steps.length + 1);
  return {
    start: model.arrivals[0] - started,
    steps: steps.map((_, index) => model.arrivals[index + 1] - replied[index]),
    peak,
    firstRequestBytes: Buffer.byteLength(JSON.stringify(model.requests[0])),
    results: model.results,
  };
}
