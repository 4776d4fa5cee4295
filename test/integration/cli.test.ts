import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { launcher, runTurn, serve, startLathe } from '#test/support/cli.ts';
import { bash, call, sendDelta, sendError, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const eventsOf = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('the answer goes to stdout and the progress to stderr; what would ask is denied', async () => {
  const place = scratch();
  const run = await runTurn(place, [['I will write it.', write('a.txt', 'a')], 'I may not.']);
  expect(run).toMatchObject({
    status: 0,
    stdout: 'I may not.\n',
    results: [expect.stringMatching(/nobody can answer/)],
  });
  expect(run.stderr).toMatch(/^I will write it.\n> write a.txt\n {2}write denied/);
  expect(place.exists('a.txt')).toBe(false);
});

test('--json prints one event a line, with exactly the documented fields', async () => {
  const place = scratch();
  const busy = (response) => sendError(response, 503, { message: 'Busy' }, { 'retry-after-ms': '1' });
  const full = (response) => sendError(response, 400, { code: 'context_length_exceeded' });
  const bad = (response) => sendError(response, 400, { message: 'No' });
  const model = await serve(place, [busy, ['Looking.', call('ls')], write('a', ''), full, bad]);
  place.configure(model.config({ cost_per_1m_in: 10, cost_per_1m_out: 100 }));
  const { stdout, status } = await startLathe(place, ['run', '--json', 'Go.']).ended;
  const text = expect.any(String);
  const usage = { input_tokens: 1200, output_tokens: 40, cache_read_tokens: 0, cache_write_tokens: 0, cost_usd: 0.016 };
  expect(eventsOf(stdout)).toEqual([
    { type: 'start', chat_id: text },
    { type: 'retry', attempt: 2, wait_ms: expect.any(Number), reason: expect.stringContaining('Busy') },
    { type: 'reply', text: 'Looking.', reasoning: '', usage },
    { type: 'call', id: 'call_2_0', name: 'ls', arguments: '{}' },
    { type: 'result', id: 'call_2_0', name: 'ls', outcome: 'done', content: text },
    { type: 'reply', text: '', reasoning: '', usage },
    { type: 'call', id: 'call_3_0', name: 'write', arguments: text },
    { type: 'result', id: 'call_3_0', name: 'write', outcome: 'denied', content: text },
    { type: 'compaction', usage },
    { type: 'notice', level: 'error', text },
    { type: 'end', outcome: 'failed' },
  ]);
  expect(status).toBe(1);
});

test('--continue takes the latest chat, --chat a named one, and --model another model', async () => {
  const place = scratch();
  const [{ chat_id }] = eventsOf((await runTurn(place, [], { flags: ['--json'], prompt: 'First' })).stdout);
  await runTurn(place, [], { prompt: 'Second' });
  const latest = await runTurn(place, [], { flags: ['--continue'] });
  const named = await runTurn(place, [], { flags: ['--chat', chat_id, '--model', 'scripted/maker/other'] });
  expect([latest, named].map(({ requests }) => requests[0].messages[1].content)).toEqual(['Second', 'First']);
  expect(named.requests[0].model).toBe('maker/other');
});

test('--cwd picks the project, and a prompt of - is read from standard input', async () => {
  const place = scratch();
  place.write('../other/a.txt', 'over there');
  const model = await serve(place, [view('a.txt')]);
  await startLathe(place, ['run', '--cwd', '../other', '-'], 'From a pipe.').ended;
  expect(model.requests[0].messages[1].content).toBe('From a pipe.');
  expect(model.results[0]).toContain('over there');
});

test.each(['utf8', 'utf16le'] as const)(
  'a - after the prompt adds standard input, in %s with a BOM',
  async (encoding) => {
    const place = scratch();
    const model = await serve(place, []);
    await startLathe(place, ['run', 'Review this.', '-'], Buffer.from('\ufeff+ a line', encoding)).ended;
    expect(model.requests[0].messages[1].content).toBe('Review this.\n\n+ a line');
  },
);

test.each([
  [['run'], /needs a prompt/],
  [['run', ' '], /empty/],
  [['run', '--fast', 'x'], /--fast/],
  [['run', '--model', 'm', 'x'], /PROVIDER\/MODEL/],
  [['run', '--model', 'nobody/m', 'x'], /no provider "nobody"/],
  [['run', '--cwd', 'missing', 'x'], /not a folder/],
  [['run', '--continue', 'x'], /no chat to continue/],
  [['run', '--chat', 'nothing', 'x'], /no chat with the id/],
  [['run', '--continue', '--chat', 'a', 'x'], /not both/],
])('%j exits with 2 and the cause', async (args, cause) => {
  const place = scratch();
  await serve(place, []);
  expect(await startLathe(place, args).ended).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test('--help and --version need no configuration', () => {
  const { env } = scratch();
  const output = (flag: string) => spawnSync(launcher, [flag], { env, encoding: 'utf8' });
  expect(output('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('lathe run') });
  expect(output('--version')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});

test('what is meant to forbid and cannot is warned of', async () => {
  const paths = ['*.pem', 'C:\\keys', { tool: 'bash', path: 'git push' }, 'old\\my\\ keys'];
  const lathe = { deny: { paths }, bans: { add: ['rm -rf*', 'rm *'] } };
  const config = { disabled_tools: ['fecth', 'Fetch', 'sourcegraph', 'mcp_down_tool', 'mcp_down_*'], lathe };
  const run = await runTurn(scratch(), [view('old/my keys/a')], { config });
  expect(run.results).toEqual([expect.stringContaining('denies')]);
  expect(run.stderr.match(/(?<=crush\.json: ).*has no effect.*/g)).toEqual([
    expect.stringMatching(/\*\.pem.*no wildcards/),
    expect.stringMatching(/C:.*path on Windows/),
    expect.stringMatching(/git push.*lathe\.deny\.commands/),
    expect.stringMatching(/no tool named .?fecth/),
    expect.stringMatching(/mcp_down_\*.*no wildcards/),
    expect.stringMatching(/ban on .?rm -rf\*.*last word/),
  ]);
});

test('a failed turn exits with 1', async () => {
  const run = await runTurn(scratch(), [(response) => sendError(response, 400, { message: 'No such model' })]);
  expect(run).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('No such model') });
});

test('a second run cannot enter a chat that is at work; Ctrl+C exits with 130, and the chat goes on', async () => {
  const place = scratch();
  await serve(place, [bash('touch started; sleep 100')]);
  const { child, ended } = startLathe(place, ['run', '--yolo', 'Wait.']);
  await expect.poll(() => place.exists('started')).toBe(true);
  expect(await startLathe(place, ['run', '--continue', '--model', 'scripted/other', 'Me too.']).ended).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Another Lathe/),
  });
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(await runTurn(place, [], { flags: ['--continue'] })).toMatchObject({
    status: 0,
    requests: [{ model: 'm' }],
    results: [expect.stringMatching(/stopped/i)],
  });
});

test.each([[[]], [['--json']]])('escape codes from the model or a tool do not reach the terminal %j', async (flags) => {
  const codes = '\x1b]0;title\x07\x1b[2J\x9b31m\x1bc\r\x08';
  const split = (response) => {
    for (const content of `a${codes}b`) sendDelta(response, { content });
    sendDelta(response, {}, 'stop');
  };
  const run = await runTurn(scratch(), [[`said${codes}`, view(`no${codes}`), call(`odd${codes}`)], split], { flags });
  expect(run.status).toBe(0);
  expect(run.stdout + run.stderr).not.toMatch(/[^\P{Cc}\n]/u);
});

test("--mode sets the chat's mode, also with --continue, and the chat keeps it", async () => {
  const place = scratch();
  const model = await serve(place, [write('a', ''), 'Done.', write('b', ''), 'Done.', write('c', ''), 'Done.']);
  for (const flags of [['--mode', 'accept-edits'], ['--continue', '--mode', 'plan'], ['--continue']]) {
    await startLathe(place, ['run', ...flags, 'Go.']).ended;
  }
  expect(['a', 'b', 'c'].map((file) => place.exists(file))).toEqual([true, false, false]);
  expect(model.results.at(-1)).toContain('Plan mode');
  const wrong = await startLathe(place, ['run', '--mode', 'auto', 'Go.']).ended;
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('sandboxed-auto') });
});
