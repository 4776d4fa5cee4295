import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runTurn, serve, startLathe } from '#test/support/cli.ts';
import { call, type Step, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const FILES = ['a.txt', 'b.txt', 'c.txt'];
const contentOf = (version: number) => `version ${version};${'.'.repeat(200)}\n`.repeat(2000);

function expectEachCallAnswered({ messages }) {
  const calls = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
  const results = messages.filter(({ role }) => role === 'tool').map((message) => message.tool_call_id);
  expect(results).toHaveLength(calls.length);
  expect(results).toEqual(calls);
}

test(
  'after each of 50 kills, every file is wholly old or wholly new, and the chat goes on',
  { timeout: 600_000 },
  async () => {
    const place = scratch();
    for (const file of FILES) place.write(file, contentOf(0));
    const versionOf = (file: string) => Number(/\d+/.exec(place.read(file))?.[0]);
    const raise = (file: string) =>
      call('edit', {
        file_path: file,
        old_string: ` ${versionOf(file)};`,
        new_string: ` ${versionOf(file) + 1};`,
        replace_all: true,
      });
    await runTurn(place, []);

    const moments = fc.sample(fc.record({ step: fc.nat(3), ms: fc.nat(60) }), { seed: 9, numRuns: 50, unbiased: true });
    for (const moment of moments) {
      const steps: Step[] = [0, 1, 2, 3].map((step) => () => {
        if (step === moment.step) setTimeout(() => run.child.kill('SIGKILL'), moment.ms);
        return step === 0 ? FILES.map((file) => view(file, { limit: 1 })) : ['Raising them.', ...FILES.map(raise)];
      });
      // The last step never answers, so the kill always finds the run alive.
      const model = await serve(place, [...steps, () => {}]);
      const run = startLathe(place, ['run', '--yolo', '--continue', 'Raise the versions.']);
      expect((await run.ended).status).toBeNull();
      model.close();
      expectEachCallAnswered(model.requests[0]);
      for (const file of FILES) expect(place.read(file) === contentOf(versionOf(file)), file).toBe(true);
    }

    const last = await runTurn(place, [], { flags: ['--continue'] });
    expect(last.status).toBe(0);
    expect(place.sh('ls -A').split('\n')).toEqual([...FILES, '']);
    expectEachCallAnswered(last.requests[0]);
    expect(JSON.stringify(last.requests[0].messages).match(/Raise the versions/g)).toHaveLength(50);
    expect(Math.min(...FILES.map(versionOf))).toBeGreaterThan(20);
  },
);
