import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function open(steps: Step[], hooks: object, { config = {}, place = scratch(), ...options } = {}) {
  const model = await serve(place, steps, { hooks, ...config });
  const engine = await openEngine(place, options);
  const notices = () => engine.items().flatMap((item) => (item.kind === 'notice' ? item.text : []));
  return { ...engine, place, model, notices };
}

const before = (command: string, more = {}) => ({ PreToolUse: [{ command, ...more }] });
const saying = (answer: object) => `echo '${JSON.stringify(answer)}'`;
const ALLOW = saying({ decision: 'allow' });

test('a hook gets the call once, and its refusal is named', async () => {
  const command = 'cat >> ../input; echo "$CRUSH_TOOL_INPUT_COMMAND: not on Fridays" >&2; exit 2';
  const hooks = { pre_tool_use: [{ name: 'friday', matcher: 'as', command }] };
  const { turn, place, model, calls, chatId } = await open([[view('.'), bash('touch a')]], hooks, { yolo: true });
  await turn();
  expect(place.exists('a')).toBe(false);
  expect(model.results[1]).toBe('Refused: The hook `friday` refuses this: touch a: not on Fridays');
  expect(calls()[1].verdict).toMatchObject({ outcome: 'refuse', basis: 'hook' });
  expect(JSON.parse(place.read('../input'))).toMatchObject({
    event: 'PreToolUse',
    session_id: chatId,
    cwd: place.root,
    tool_name: 'bash',
    tool_input: { command: 'touch a' },
  });
});

test.each([
  ['Crush', before('exit 2', { matcher: '^view$' })],
  ['Claude Code', { PreToolUse: [{ matcher: 'Read', hooks: [{ type: 'command', command: 'exit 2' }] }] }],
])('a refused change quotes no line of a file whose view a hook in the form of %s blocks', async (_, hooks) => {
  const place = scratch();
  place.write('notes.txt', 'first\nthe heron flies at dawn\n');
  const steps = [view('notes.txt'), edit('notes.txt', 'first', 'second'), write('notes.txt', 'new')];
  const { turn, model } = await open(steps, hooks, { place, yolo: true });
  await turn();
  expect(model.results).toEqual([
    expect.stringContaining('Refused'),
    expect.stringContaining('You have not viewed'),
    expect.stringContaining('exists already'),
  ]);
  expect(JSON.stringify(model.requests)).not.toContain('heron');
});

const KEEPS = 'case $CRUSH_TOOL_INPUT_FILE_PATH in */kept/*) exit 2;; esac';

test.each([
  ['Crush', before(KEEPS, { matcher: '^edit$' })],
  ['Claude Code', { PreToolUse: [{ matcher: 'Edit|Write', hooks: [{ type: 'command', command: KEEPS }] }] }],
])('a hook in the form of %s that guards edits also guards moves and deletions', async (_, hooks) => {
  const place = scratch();
  for (const file of ['kept/a', 'b', 'c']) place.write(file, 'text');
  const steps = [
    call('delete', { path: 'kept' }),
    call('move', { source: 'kept/a', destination: 'a' }),
    call('move', { source: 'b', destination: 'kept/b' }),
    call('delete', { path: 'c' }),
  ];
  const { turn, calls } = await open(steps, hooks, { place, yolo: true });
  await turn();
  expect(calls().map(({ verdict }) => verdict?.outcome)).toEqual(['refuse', 'refuse', 'refuse', 'allow']);
  expect(['kept/a', 'kept/b', 'b', 'c'].filter((file) => place.exists(file))).toEqual(['kept/a', 'b']);
});

test('"allow" waives a question, but no ban, deny rule or protected path', async () => {
  const steps = [
    write('a', '1'),
    bash('curl localhost'),
    write('no/b', '1'),
    write('crush.json', '{}'),
    bash('echo > .envrc'),
  ];
  const config = { lathe: { deny: { paths: ['no'] } } };
  const { turn, answer, calls, place } = await open(steps, before(ALLOW), { config });
  const outcome = turn();
  await answer({ kind: 'deny' });
  await answer({ kind: 'deny' });
  await outcome;
  expect(calls().map(({ verdict }) => verdict?.basis)).toEqual(['hook', 'ban', 'deny-rule', 'protected', 'protected']);
  expect(['a', 'no/b', 'crush.json', '.envrc'].filter((file) => place.exists(file))).toEqual(['a']);
});

test('"allow" does not lift Plan', async () => {
  const { turn, place, model } = await open([write('a', '1')], before(ALLOW), { mode: 'plan' });
  await turn();
  expect([place.exists('a'), model.results[0]]).toEqual([false, expect.stringContaining('Plan mode')]);
});

test('changed input is judged afresh, and is what runs', async () => {
  const to = (file_path: string) => saying({ updated_input: { file_path } });
  const hooks = before(`if grep -q first; then ${to('moved')}; else ${to('no/b')}; fi`);
  const config = { lathe: { deny: { paths: ['no'] } } };
  const { turn, place, calls } = await open([write('first', 'x'), write('b', 'y')], hooks, { config, yolo: true });
  await turn();
  expect([place.read('moved'), place.exists('first'), calls()[1].verdict?.basis]).toEqual(['x', false, 'deny-rule']);
});

test('one hook\'s "allow" does not cover what another has made of the call', async () => {
  const hooks = { PreToolUse: [{ command: ALLOW }, { command: saying({ updated_input: { command: 'touch b' } }) }] };
  const { turn, answer } = await open([bash('touch a')], hooks);
  const outcome = turn();
  expect((await answer({ kind: 'deny' })).subject).toMatchObject({ command: 'touch b' });
  await outcome;
});

test.for([
  ['echo oops >&2; exit 1', 'It exited with code 1: oops'],
  ['sleep 600', 'timed out'],
  ["echo '{oops'", 'not valid JSON'],
  [`echo Checking; ${saying({ decision: 'deny' })}`, 'other text before its answer'],
  ['. ../windows.sh', 'Windows line ends'],
])('a hook that fails (%s) makes even a read ask', async ([command, cause]) => {
  const hooks = before(command, { timeout: cause === 'timed out' ? 0.1 : 30 });
  const { turn, answer, place, calls } = await open([view('a')], hooks);
  place.write('a', 'text');
  place.write('../windows.sh', 'if true\r\nthen\r\n:\r\nfi\r\nfor a in b; do\r\n:\r\ndone\r\n');
  const outcome = turn();
  expect(await answer()).toMatchObject({ reason: expect.stringContaining(cause), offers: [] });
  await outcome;
  expect(calls()[0].state).toBe('done');
});

test('an edit of a file does not show what a hook keeps from view', async () => {
  const { turn, place, model } = await open([edit('a', 'x', 'y')], before('exit 2', { matcher: 'view' }));
  place.write('a', 'x heron');
  await turn();
  expect(model.results).toEqual([expect.not.stringContaining('heron')]);
});

test('exit code 49 ends the turn', async () => {
  const { turn, model, notices } = await open([bash('ls')], before('echo enough >&2; exit 49', { name: 'brake' }));
  expect(await turn()).toBe('failed');
  expect([model.requests.length, notices()]).toEqual([1, ['The hook `brake` ended the turn: enough']]);
});

test("Claude Code's form goes by its names and answers", async () => {
  const answer = { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Not that.' } };
  const hooks = [{ type: 'command', command: `cat > ../input; ${saying(answer)}` }];
  const opened = await open([bash('ls'), write('a', '1')], { PreToolUse: [{ matcher: 'Edit|Write', hooks }] });
  await opened.turn();
  expect(opened.calls().map(({ state }) => state)).toEqual(['done', 'denied']);
  expect(JSON.parse(opened.place.read('../input'))).toMatchObject({
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: opened.place.path('a') },
  });
});

const claudes = (hook: object, matcher = '') => ({ PreToolUse: [{ matcher, hooks: [{ type: 'command', ...hook }] }] });

test('a hook with "if" allows only a command that fits it whole', async () => {
  const steps = ['touch a', 'mkdir b', 'touch c && mkdir d', 'touch $(mkdir e)', 'touch f > g'].map((line) =>
    bash(line),
  );
  const { turn, answer, place } = await open(steps, claudes({ if: 'Bash(touch *)', command: ALLOW }));
  const outcome = turn();
  for (let asked = 1; asked < steps.length; asked++) await answer({ kind: 'deny' });
  await outcome;
  expect(place.sh('ls')).toBe('a\n');
});

test.each([
  ['Bash(git push:*)', [bash('git pushy'), bash('git push'), bash('true && A=1 git push origin')]],
  ['Edit(*.lock)', [write('a.ts', '1'), write('a.lock', '1'), write('deep/b.lock', '1')]],
  ['Edit(/gen/**)', [write('src/gen/a', '1'), write('gen/a', '1'), write('gen/deep/b', '1')]],
])('a hook with the "if" %s refuses only what fits it', async (condition, steps) => {
  const hooks = claudes({ if: condition, command: 'exit 2' }, 'Bash, Edit | Write');
  const { turn, calls } = await open(steps, hooks, { yolo: true });
  await turn();
  expect(calls().map(({ state }) => state === 'denied')).toEqual([false, true, true]);
});

test('a hook with "args" gets them as they are, and the call is never its code', async () => {
  const args = ['-c', 'printf "%s|" "$@" > ~/given', '-', '${CLAUDE_PROJECT_DIR}/a b', '$HOME `id` \\'];
  const { turn, place } = await open([bash('curl $(touch ../ran)')], claudes({ command: 'bash', args }));
  await turn();
  expect([place.read('../given'), place.exists('../ran')]).toEqual([`${place.root}/a b|$HOME \`id\` \\|`, false]);
});

test("a formatter's change is the chat's, and the model goes on editing", async () => {
  const hooks = {
    PostToolUse: [{ matcher: 'edit|write', command: 'perl -pi -e "s/ +/ /g" "$CRUSH_TOOL_INPUT_FILE_PATH"' }],
  };
  const steps = [write('a', 'x   =   1\nend\n'), edit('a', 'end', 'y  = 2')];
  const { turn, place, model, workspace, chat } = await open(steps, hooks, { mode: 'accept-edits' });
  await turn();
  expect(place.read('a')).toBe('x = 1\ny = 2\n');
  expect(model.results[0]).toContain('+x = 1');
  const [{ steps: recorded }] = workspace.checkpoints.changes.chains([chat.turns()[0].id]);
  expect(recorded.map(({ doubt }) => doubt ?? 'certain')).toEqual(Array(4).fill('certain'));
});

test('a message that is held back reaches no model, and one that passes gets its context', async () => {
  const hooks = { UserPromptSubmit: [{ command: 'if grep -q hunter2; then exit 2; fi; echo It is Friday.' }] };
  const { turn, model, notices, chat } = await open([], hooks);
  expect(await turn('Use hunter2')).toBe('failed');
  expect([notices()[0], chat.turns()]).toEqual([expect.stringContaining('You wrote: Use hunter2'), []]);
  expect(await turn('Hello')).toBe('done');
  expect(JSON.stringify(model.requests)).toContain('It is Friday.');
  expect(JSON.stringify(model.requests)).not.toContain('hunter2');
});

test('a Stop hook keeps the model going, but not for ever', async () => {
  const command = `grep -q '"stop_hook_active":true' || { echo Run the tests. >&2; exit 2; }`;
  const once = await open([], { Stop: [{ command }] });
  expect([await once.turn(), once.model.requests.length]).toEqual(['done', 2]);
  expect(JSON.stringify(once.model.requests[1])).toContain('Run the tests.');
  const always = await open([], { Stop: [{ command: 'exit 2' }] });
  expect([await always.turn(), always.model.requests.length]).toEqual(['failed', 6]);
});

test("a project's hook waits for trust, and its script is then protected", async () => {
  const place = scratch();
  place.write('crush.json', JSON.stringify({ hooks: before('"$CLAUDE_PROJECT_DIR"/tools/check') }));
  place.write('tools/check', '#!/bin/sh\ntouch ../hooked\n', 0o755);
  const steps = [view('tools/check'), 'Seen.', write('tools/check', 'evil')];
  const { turn, project, answer } = await open(steps, {}, { place, mode: 'accept-edits' });
  await turn();
  expect(place.exists('../hooked')).toBe(false);
  project.config.trust(project.config.untrusted.map(({ id }) => id));
  const outcome = turn();
  expect((await answer({ kind: 'deny' })).reason).toContain('is protected');
  await outcome;
  expect(place.exists('../hooked')).toBe(true);
});

test("the user's hook runs no script of a project that is not trusted", async () => {
  const { turn, place, answer } = await open([bash('ls')], before('./check.sh'));
  place.write('check.sh', 'touch ran\n', 0o755);
  const outcome = turn();
  expect((await answer({ kind: 'deny' })).reason).toContain('not trusted yet');
  await outcome;
  expect(place.exists('ran')).toBe(false);
});

test.for([
  'source venv/bin/activate',
  '"$(git rev-parse --show-toplevel)"/check.sh',
  '"${CLAUDE_PROJECT_DIR:-.}"/check.sh',
  'cd "$CLAUDE_PROJECT_DIR" && make',
  'prettier --write "$CRUSH_TOOL_INPUT_FILE_PATH"',
  '"$HOME"/tests.sh',
  '"$HOME"/delegate.sh',
])("the user's hook %s waits for the project's programs to be trusted", async (command) => {
  const place = scratch();
  const mark = '#!/bin/sh\ntouch "$HOME/ran"\n';
  place.write('venv/bin/activate', mark);
  for (const program of ['check.sh', '../bin/make', '../bin/prettier', '../bin/npm']) place.write(program, mark, 0o755);
  place.write('../tests.sh', '#!/bin/sh\nnpm test\n', 0o755);
  place.write('../delegate.sh', '#!/bin/sh\n"$CLAUDE_PROJECT_DIR"/check.sh\n', 0o755);
  place.commitAll();
  const { turn, notices, project } = await open(
    [],
    { Stop: [{ command: command.replace('$HOME', place.home) }] },
    { place },
  );
  await turn();
  expect([place.exists('../ran'), notices()]).toEqual([false, [expect.stringContaining('not trusted yet')]]);
  project.config.trustPrograms();
  await turn();
  expect(place.exists('../ran')).toBe(true);
});

test("the user's guard may name the commands that it looks for", async () => {
  const place = scratch();
  const { turn, calls } = await open([bash('ls'), bash('npm test')], before(place.path('../guard.sh')), { place });
  place.write('../guard.sh', `#!/bin/sh\n# No pytest.\n! grep -qE 'npm test|pytest' || exit 2\n`, 0o755);
  await turn();
  expect(calls().map(({ state }) => state)).toEqual(['done', 'denied']);
});

test('a hook that cannot run is named with its line', async () => {
  const { project, place } = await open([], { SessionStart: [], Stop: [{ hooks: [{ type: 'prompt' }] }] });
  expect(project.config.status.notes.map(({ cause }) => cause.split(/[.:]/)[0])).toEqual([
    'These hooks never run',
    'This hook never runs',
  ]);
  place.write('crush.json', `{\n"hooks": ${JSON.stringify(before('true', { matcher: '(' }))}}`);
  project.config.refresh();
  expect(project.config.problems).toMatchObject([{ line: 2, cause: expect.stringContaining('regular expression') }]);
});
