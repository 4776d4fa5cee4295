import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { edit, sendError, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { passes, writeProject } from '../../scripts/eval/runner.ts';
import { TASKS } from '../../scripts/eval/tasks.ts';

const evaluate = (place: Scratch, ...args: string[]) =>
  promisify(execFile)(process.execPath, [resolve(import.meta.dirname, '../../scripts/eval/main.ts'), ...args], {
    env: { ...place.env, ELECTRON_RUN_AS_NODE: '1' },
  });

test.each(TASKS)('the check of $name fails before its fix and passes after', (task) => {
  const place = scratch();
  writeProject(place.root, task);
  expect(passes(place.root, task)).toBe(false);
  for (const [path, old, text] of task.solution)
    place.write(path, old ? place.read(path).replace(old, () => text) : text);
  expect(passes(place.root, task)).toBe(true);
});

test('the runner counts what is solved, the steps, failed calls, tokens and cost', async () => {
  const place = scratch();
  const model = await serve(place, [
    [view('missing.mjs'), view('paging.mjs')],
    edit('paging.mjs', 'floor', 'ceil'),
    'Fixed.',
    'It is fine.',
  ]);
  place.configure(model.config({ cost_per_1m_in: 10, cost_per_1m_out: 100 }));
  const { stdout } = await evaluate(place, '--model', 'scripted/m', 'off-by-one', 'async');
  expect(stdout.trim().replaceAll(/ {2,}/g, '|').split('\n')).toEqual([
    'task|solved|steps|failed calls|tokens|cost',
    'off-by-one|yes|3|1|3720|$0.0480',
    'async|no|1|0|1240|$0.0160',
    'total|1 of 2|4|1|4960|$0.0640',
  ]);
  expect(place.exists(place.dataDir)).toBe(false);
});

test('a bad key gives no score', async () => {
  const place = scratch();
  const model = await serve(place, [(response) => sendError(response, 401, { message: 'Who are you?' })]);
  await expect(evaluate(place)).rejects.toMatchObject({
    stdout: expect.not.stringContaining('total'),
    stderr: expect.stringContaining('did not accept the API key'),
  });
  expect(model.requests).toHaveLength(1);
});

test('with no model, the runner says so and gives no score', async () => {
  await expect(evaluate(scratch())).rejects.toMatchObject({
    code: 2,
    stdout: expect.not.stringContaining('total'),
    stderr: expect.stringContaining('No model is set up'),
  });
});
