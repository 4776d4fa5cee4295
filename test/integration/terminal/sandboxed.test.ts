// Commands in "Sandboxed auto", through the real gate and the real sandbox.
import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, sharedProject } from '#test/unit/permissions/support.ts';

const { available } = await gateFor(sharedProject()).gate.sandboxState();

async function open(...commands: string[]) {
  const place = scratch();
  const model = await serve(
    place,
    commands.map((command) => bash(command)),
  );
  return { place, model, engine: await openEngine(place, { mode: 'sandboxed-auto' }) };
}

describe.runIf(available)('in Sandboxed auto', () => {
  test('a command that the sandbox stops runs once, and leaves it only if that is asked for and allowed', async () => {
    const { place, model, engine } = await open('./make-hook');
    const outside = bash('./make-hook', { outside_sandbox: true });
    model.play(outside, bash('true'), outside);
    place.commitAll();
    place.write('make-hook', '#!/bin/sh\nprintf x >> runs; touch .git/hooks/a\n', 0o755);
    const outcome = engine.turn();
    const { subject, reason } = await engine.answer({ kind: 'deny' });
    expect([subject, reason]).toMatchObject([
      { place: 'outside' },
      'The model asks to leave the sandbox. It runs `./make-hook`.',
    ]);
    await engine.approval();
    expect([place.read('runs'), place.exists('.git/hooks/a')]).toEqual(['x', false]);
    await engine.answer();
    await outcome;
    expect([place.read('runs'), place.exists('.git/hooks/a')]).toEqual(['xx', true]);
  });

  test('a child outlives its shell as a job, which ends by itself or when stopped', async () => {
    const child = '(until [ -e go ]; do sleep 0.02; done; echo bye) & echo ready';
    const { place, model, engine } = await open(child, 'sleep 300 & touch x; exit 4');
    await engine.turn();
    const { terminals } = engine.workspace;
    expect(model.results).toEqual([
      expect.stringMatching(/^ready\n\nExit code 0\. Processes that it started run on/),
      expect.stringContaining('Exit code 4. Processes that it started run on.'),
    ]);
    const [first, second] = terminals.list().map(({ id }) => terminals.job(id));
    place.write('go', '');
    await first.ended;
    expect(await first.output.takeNew()).toBe('bye');
    expect(second.state).toBe('running');
    await second.stop('user');
    expect(terminals.runningJobs()).toEqual([]);
  });
});
