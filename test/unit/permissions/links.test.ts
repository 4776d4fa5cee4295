import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, call, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, pattern, rule, SECRET } from './support.ts';

test("a link with a secret's name makes its target a secret", async () => {
  const place = scratch();
  place.write('conf/top', `A=${SECRET}`);
  place.write('conf/app', `B=${SECRET}`);
  place.sh('mkdir app && ln -s conf/top .env && ln -s ../conf/app app/.env && ln -s app/.env alias');
  const commands = ['cat app/.env', 'cat < alias', 'cd app; head .e*', 'grep -R B= app', 'grep -r A= .'];
  const calls = [view('.env'), view('conf/top'), view('alias'), call('grep', { pattern: 'B=', path: 'app/.env' })];
  await serve(place, [...calls, ...commands.map((command) => bash(command)), call('grep', { pattern: 'A=' }), 'Done.']);
  const engine = await openEngine(place);
  const outcome = engine.turn();
  for (let left = calls.length + commands.length; left > 0; left--)
    expect((await engine.answer({ kind: 'deny' })).reason).toContain('secrets');
  await outcome;
  expect(JSON.stringify(engine.calls())).not.toContain(SECRET);
});

test('a link with a protected name is protected, wherever it lies', async () => {
  const place = scratch();
  place.sh('mkdir app && ln -s ../rules app/crush.json');
  place.configure({});
  await serve(place, [write('app/crush.json', '{}'), 'Done.']);
  const engine = await openEngine(place, { mode: 'accept-edits' });
  const outcome = engine.turn();
  expect((await engine.answer({ kind: 'deny' })).reason).toContain('protected');
  await outcome;
  const gate = gateFor(place, { rules: [rule('allow', { kind: 'tool', tool: 'bash' })] });
  expect((await gate.bash('echo {} > app/crush.json')).basis).toBe('protected');
});

test.for([
  [bash('echo x > out'), 'out'],
  [bash('echo x > a; echo x > b; echo x > c; echo x > out'), 'out'],
  [bash('echo x > crush.json; echo x > out'), 'out'],
  [view('.env'), '.env'],
] as const)('a link that comes while the question is open brings a new question: %#', async ([asking, file]) => {
  const place = furnish(scratch());
  await serve(place, [asking, 'Done.']);
  const engine = await openEngine(place);
  const outcome = engine.turn();
  await engine.approval();
  place.sh(`ln -sf ../outside/private.txt ${file}`);
  await engine.answer();
  expect((await engine.answer({ kind: 'deny' })).reason).toContain('outside/private.txt');
  await outcome;
  expect(place.read('../outside/private.txt')).toBe(`${SECRET}\n`);
  expect(JSON.stringify(engine.calls())).not.toContain(SECRET);
});

test.for(['a link', 'Plan mode'])('an edit is not written when %s comes during its review', async (change) => {
  const place = furnish(scratch());
  await serve(place, [write('out/new.txt', 'x'), 'Done.']);
  const engine = await openEngine(place);
  const outcome = engine.turn();
  await engine.approval();
  if (change === 'a link') place.sh('ln -s ../outside out');
  else engine.chat.state.set('mode', 'plan');
  await engine.answer();
  await outcome;
  expect([place.exists('out/new.txt'), engine.calls()[0].result?.failed]).toEqual([false, true]);
});

test('a review of several files names those that are outside, secret or protected', async () => {
  const place = scratch();
  await serve(place, [['a.txt', '../b.txt', '.env', 'crush.json'].map((file) => write(file, '{}')), 'Done.']);
  const engine = await openEngine(place);
  const outcome = engine.turn();
  const { reason } = await engine.answer({ kind: 'deny' });
  expect(reason).toMatch(
    /^`.*b\.txt` is outside the project\. `\.env` usually holds secrets\. `crush\.json` is protected/,
  );
  await outcome;
});

test('a pattern covers no write to a file that cannot be told', async () => {
  const gate = gateFor(scratch(), { rules: [pattern('allow', 'touch *'), pattern('allow', 'git commit *')] });
  const commands = ['touch a', 'git commit -m "$(cat <<E\nFix\nE\n)"', 'touch "$(dirname "$PWD")"', 'touch $WHERE'];
  const decisions = await Promise.all(commands.map((command) => gate.bash(command)));
  expect(decisions.map(({ outcome }) => outcome)).toEqual(['allow', 'allow', 'ask', 'ask']);
});

test.for([
  ['echo x > "$(git rev-parse --git-dir)/hooks/pre-commit"', 'protected'],
  ['cp notes.txt "$(git rev-parse --git-path hooks)"', 'protected'],
  ['cp -t .git/hooks notes.txt', 'protected'],
  ['echo x > $XDG_DATA_HOME/lathe/x', 'protected'],
  ['rsync -a src/ out/ --exclude .git', 'allow-rule'],
  ['rm -f .git/index.lock; echo out >> .git/info/exclude', 'allow-rule'],
  ['cd "$(git rev-parse --show-toplevel)" && npm test', 'allow-rule'],
])('under an allow list, %j is decided by: %s', async ([command = '', basis]) => {
  const place = furnish(scratch());
  const gate = gateFor(place, { rules: [rule('allow', { kind: 'path', tool: 'bash', path: place.root })] });
  expect((await gate.bash(command)).basis).toBe(basis);
});
