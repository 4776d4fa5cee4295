// Commands in "Sandboxed auto", through the real gate and the real sandbox.
import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, call } from '#test/support/scripted-model.ts';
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
  test('a command that the sandbox stopped runs outside only once allowed, and a plain failure asks nothing', async () => {
    const stopped = (name: string) => `./make-hook ${name} && echo made`;
    const { place, model, engine } = await open('touch x; echo 2 failed; exit 3', stopped('a'), stopped('b'));
    place.commitAll();
    place.write('make-hook', '#!/bin/sh\ntouch .git/hooks/$1\n', 0o755);
    const outcome = engine.turn();
    await engine.answer({ kind: 'deny' });
    await engine.answer({ kind: 'allow' });
    await outcome;
    expect(model.results).toEqual([
      '2 failed\n\nExit code 3.',
      expect.stringMatching(/Exit code 1\.\nThe sandbox may have stopped it, and it was not run outside/),
      'made\n\nExit code 0.\nThis is a second run, outside the sandbox, which stopped the first.',
    ]);
    expect(['a', 'b'].map((name) => place.exists(`.git/hooks/${name}`))).toEqual([false, true]);
  });

  test('a job that the sandbox stopped later, or a failure behind a pipe, has a way outside too', async () => {
    const { place, model, engine } = await open('./make-hook 2>&1 | tail');
    place.commitAll();
    place.write('make-hook', '#!/bin/sh\ntouch .git/hooks/a\n', 0o755);
    const late = 'until [ -e go ]; do sleep 0.02; done; ./make-hook';
    const wait = () => {
      place.write('go', '');
      return call('job_output', { shell_id: /shell_id: (\w+)/.exec(model.results[1])![1], wait: true });
    };
    model.play(bash(late, { run_in_background: true }), wait, bash(late));
    const outcome = engine.turn();
    await engine.approval();
    expect(place.exists('.git/hooks/a')).toBe(false);
    await engine.answer({ kind: 'allow' });
    await outcome;
    expect(model.results).toEqual([
      expect.stringMatching(/Exit code 0\.\n.*run that part alone/),
      expect.stringContaining('Still running'),
      expect.stringMatching(/Exit code 1\.\n.*Run the same command again/),
      expect.stringMatching(/Exit code 0\.\nThis is a second run/),
    ]);
    expect(place.exists('.git/hooks/a')).toBe(true);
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
