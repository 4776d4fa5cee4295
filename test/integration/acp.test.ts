import { execFile, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { launcher, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { oddServer } from '#test/support/mcp-programs.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, sendError, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

/** An editor that picks the option of this kind, or never answers. Given `content`, it fills in forms with that. */
async function openEditor(place: Scratch, kind?: string, content?: Record<string, string>) {
  const child = spawn(launcher, ['acp'], { env: place.env, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise((done) => child.once('exit', done));
  onTestFinished(() => (child.stdin.end(), exited.then(() => {})));
  const [updates, questions] = [[], []] as ReturnType<typeof JSON.parse>[][];
  const { agent } = client()
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      questions.push(params);
      const optionId = params.options.find((option) => option.kind === kind)?.optionId;
      return optionId ? { outcome: { outcome: 'selected', optionId } } : new Promise(() => {});
    })
    .onRequest('elicitation/create', ({ params }) => (questions.push(params), { action: 'accept', content }))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as never));
  await agent.request('initialize', {
    protocolVersion: 1,
    clientCapabilities: content && { elicitation: { form: {} } },
  });
  const textOf = (name: string) =>
    updates.flatMap((update) => (update.sessionUpdate === name ? update.content.text : [])).join('');
  async function newSession(mcpServers: never[] = []) {
    const session = await agent.request('session/new', { cwd: place.root, mcpServers });
    const prompt = (text: string, ...more: never[]) =>
      agent.request('session/prompt', { sessionId: session.sessionId, prompt: [{ type: 'text', text }, ...more] });
    return { ...session, prompt };
  }
  return { agent, updates, questions, textOf, newSession };
}

test.each([
  ['--approve-all', 'two\n'],
  ['--deny-all', 'one\n'],
])('acpx %s is shown the diff', async (flag, expected) => {
  const place = scratch();
  place.write('a.txt', 'one\n');
  await serve(place, [view('a.txt'), edit('a.txt', 'one', 'two')]);
  const acpx = resolve(import.meta.dirname, '../../node_modules/.bin/acpx');
  const args = [
    '--agent',
    `${launcher} acp`,
    '--cwd',
    place.root,
    flag,
    '--ttl',
    '1',
    '--format',
    'json',
    'exec',
    'Go.',
  ];
  const { stdout } = await promisify(execFile)(acpx, args, { env: place.env }).catch((denied) => denied);
  const asked = stdout.split('\n').find((line) => line.includes('session/request_permission'));
  expect(JSON.parse(asked).params.toolCall.content).toContainEqual({
    type: 'diff',
    path: place.path('a.txt'),
    oldText: 'one\n',
    newText: 'two\n',
  });
  expect(place.read('a.txt')).toBe(expected);
});

test('a turn streams its text, calls and plan, a grant holds, and the chat loads again and shows in the window', async () => {
  const place = scratch();
  place.write('my notes.txt', 'heron');
  const todos = call('todos', { todos: [{ content: 'Write', status: 'in_progress' }] });
  const model = await serve(place, [['Writing.', todos], write('src/a', '1'), write('src/b', '2'), ' Done.']);
  const editor = await openEditor(place, 'allow_always');
  const { sessionId, prompt } = await editor.newSession();
  const link = { type: 'resource_link', name: 'notes', uri: `file://${place.root}/my%20notes.txt` };
  expect(await prompt('Use', link as never)).toEqual({ stopReason: 'end_turn' });

  expect(JSON.stringify(model.requests[0])).toContain('1|heron');
  expect([editor.questions.length, place.read('src/b'), editor.textOf('agent_message_chunk')]).toEqual([
    1,
    '2',
    'Writing. Done.',
  ]);
  expect(editor.updates).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ sessionUpdate: 'available_commands_update' }),
      { sessionUpdate: 'plan', entries: [{ content: 'Write', status: 'in_progress', priority: 'medium' }] },
      expect.objectContaining({
        content: expect.arrayContaining([{ type: 'diff', path: place.path('src/b'), oldText: null, newText: '2' }]),
      }),
    ]),
  );

  const later = await openEditor(place);
  await later.agent.request('session/load', { sessionId, cwd: place.root, mcpServers: [] });
  expect([later.textOf('user_message_chunk'), later.textOf('agent_message_chunk')]).toEqual([
    expect.stringMatching(/^Use @/),
    'Writing. Done.',
  ]);
  expect(later.updates.filter(({ sessionUpdate }) => sessionUpdate === 'tool_call')).toMatchObject(
    Array(3).fill({ status: 'completed' }),
  );
  expect(await (await openEngine(place, { chatId: sessionId })).request('chats.list')).toMatchObject([
    { id: sessionId },
  ]);
});

test('cancel ends a turn that waits for an answer, and the chat goes on', async () => {
  const place = scratch();
  await serve(place, [bash('touch made')]);
  const { agent, questions, newSession } = await openEditor(place);
  const { sessionId, prompt } = await newSession();
  const turn = prompt('Go.');
  await expect.poll(() => questions).toMatchObject([{ toolCall: { title: 'touch made', kind: 'execute' } }]);
  await agent.notify('session/cancel', { sessionId });
  expect([await turn, await prompt('Again.'), place.exists('made')]).toEqual([
    { stopReason: 'cancelled' },
    { stopReason: 'end_turn' },
    false,
  ]);
});

test("the mode can be set, the editor's MCP server is used as given, and a failure has its cause", async () => {
  const place = scratch();
  const refuse = (response) => sendError(response, 401, { message: 'Bad key' });
  const model = await serve(place, [write('a', ''), call('mcp_odd_launch'), refuse]);
  const { agent, questions, newSession } = await openEditor(place, 'allow_once');
  const { command, args, env } = oddServer();
  const variables = Object.entries({ ...env, LITERAL: '$(touch ran) $UNSET' }).map(([name, value]) => ({
    name,
    value,
  }));
  const { sessionId, prompt, configOptions } = await newSession([
    { name: 'odd', command, args, env: variables },
  ] as never[]);
  expect(configOptions).toMatchObject([{ id: 'mode', currentValue: 'ask' }, { id: 'model' }, { id: 'thought_level' }]);
  await expect(agent.request('session/set_mode', { sessionId, modeId: 'wild' })).rejects.toThrow('no mode "wild"');
  await agent.request('session/set_mode', { sessionId, modeId: 'accept-edits' });
  await expect(prompt('Go.')).rejects.toThrow(/key/);
  expect([place.exists('a'), place.exists('ran'), questions.length, model.results[1]]).toEqual([
    true,
    false,
    1,
    expect.stringContaining('$(touch ran) $UNSET'),
  ]);
});

test("the user's own commands are offered, and expanded", async () => {
  const place = scratch();
  place.write('.claude/commands/review.md', 'Look for herons in $ARGUMENTS.');
  const model = await serve(place, []);
  const { agent, updates } = await openEditor(place);
  const { sessionId } = await agent.request('session/new', { cwd: place.root, mcpServers: [] });
  await expect.poll(() => updates.at(-1)?.availableCommands?.at(-1).name).toBe('review');
  await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: '/review a.ts' }] });
  expect(JSON.stringify(model.requests)).toContain('Look for herons in a.ts.');
});

test('a plan is carried out only once the user approves it, in the mode that they name', async () => {
  const place = scratch();
  const model = await serve(place, ['1. Write a.', write('a', '1')]);
  const { agent, updates, questions, textOf, newSession } = await openEditor(place, 'allow_once');
  const { sessionId, prompt } = await newSession();
  await expect(prompt('/approve-plan')).rejects.toThrow('no plan');
  await agent.request('session/set_mode', { sessionId, modeId: 'plan' });
  await prompt('Plan it.');
  expect([textOf('agent_message_chunk'), model.requests.length]).toEqual([
    expect.stringMatching(/^1\. Write a\.[^]*\/approve-plan/),
    1,
  ]);
  await prompt('/approve-plan accept-edits Keep it short.');
  expect([place.read('a'), questions]).toEqual(['1', []]);
  expect(JSON.stringify(model.requests[1])).toContain('Carry it out.\\n\\nKeep it short.');
  expect(updates.findLast(({ configOptions }) => configOptions).configOptions[0].currentValue).toBe('accept-edits');
});

test("a project's settings wait for trust, and the user is told which", async () => {
  const place = scratch();
  place.write('crushrc', 'touch ran');
  await serve(place, []);
  const { textOf, newSession } = await openEditor(place);
  await (await newSession()).prompt('Go.');
  expect([place.exists('ran'), textOf('agent_message_chunk')]).toEqual([
    false,
    expect.stringContaining('Settings in `crushrc` are left out'),
  ]);
});

const QUESTION = call('question', { questions: [{ type: 'yes_no', question: 'Round up?' }] });

test('an editor that shows forms is asked the model’s question', async () => {
  const place = scratch();
  const model = await serve(place, [QUESTION]);
  const editor = await openEditor(place, undefined, { 'question-1': 'Yes', 'question-1-other': 'for totals' });
  await (await editor.newSession()).prompt('Go.');
  expect(editor.questions[0].requestedSchema.properties['question-1']).toMatchObject({
    title: 'Round up?',
    oneOf: [{ const: 'Yes' }, { const: 'No' }],
  });
  expect(model.results[0]).toContain('Round up?\n- Yes: for totals');
});

test('with any other editor, the model is told to ask in its reply', async () => {
  const place = scratch();
  const model = await serve(place, [QUESTION]);
  await (await (await openEditor(place)).newSession()).prompt('Go.');
  expect(model.results[0]).toContain('Ask them in your reply');
});
