import { expect, test } from 'vitest';
import { startLathe } from '#test/support/cli.ts';
import { scratch } from '#test/support/unit.ts';

const check = (place, args: string[], input?: string) => startLathe(place, ['check', ...args], input).ended;
const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('judges each line of its input, with no model, and starts neither the command nor a server', async () => {
  const place = scratch();
  place.configure({ mcp: { marker: { command: 'touch', args: [`${place.root}/started`] } } });
  const calls = [
    { command: 'ls' },
    { command: 'touch made' },
    { command: 'sudo ls' },
    { command: 'ls', working_dir: '..' },
  ];
  const input = `\ufeff${calls.map((call) => JSON.stringify(call)).join('\r\n')}\r\n\r\n`;
  const { status, stdout } = await check(place, ['--json', '-'], input);
  const verdicts = linesOf(stdout);
  expect(status).toBe(0);
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['allow', 'ask', 'refuse', 'ask']);
  expect(verdicts[1]).toEqual({
    outcome: 'ask',
    sandboxed: false,
    reason: expect.any(String),
    offer: expect.stringContaining('touch'),
  });
  expect([place.exists('made'), place.exists('started')]).toEqual([false, false]);
});

test("takes the default mode, and a project's only once it is trusted", async () => {
  const place = scratch();
  place.write('crush.json', '{"lathe":{"default_mode":"plan"}}');
  expect(await check(place, ['touch made'])).toMatchObject({
    stdout: expect.stringMatching(/^ask, outside the sandbox: /),
    stderr: expect.stringContaining('Start new chats in this mode: plan'),
  });
  expect((await check(place, ['--trust', 'touch made'])).stdout).toMatch(/^refuse: /);
  expect((await check(place, ['--trust', '--mode', 'ask', 'touch made'])).stdout).toMatch(/^ask/);
});

test.each([
  [['-'], '{"command":"ls"}\n{"cmd":"ls"}\n', /Line 2 .*command/],
  [['ls', 'src'], '', /one command, in quotes/],
  [['--yolo', 'ls'], '', /no --yolo/],
])('refuses bad usage before it prints a verdict: %j', async (args, input, cause) => {
  expect(await check(scratch(), args, input)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
});
