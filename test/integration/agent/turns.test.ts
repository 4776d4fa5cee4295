import { expect, test } from 'vitest';
import { serve, startLathe } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, call, sendDelta, sendError, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const lastText = (request) => request.messages.at(-1).content;
const notices = (engine) => engine.items().flatMap((item) => (item.kind === 'notice' ? [item.text] : []));

test('the events build the very chat that a reload shows', async () => {
  const place = scratch();
  place.write('a.txt', 'a');
  await serve(place, [
    ['Let me ', 'look.', view('a.txt')],
    ['It ', 'says ', 'a.'],
  ]);
  const engine = await openEngine(place);
  await engine.turn();
  await expect.poll(() => engine.shown().status.activity === 'idle' && engine.shown().items.length).toBe(5);
  const live = engine.shown();
  engine.chat.open();
  expect(engine.shown()).not.toBe(live);
  expect(engine.shown()).toEqual(live);
  expect(live.status).toMatchObject({ context: { tokens: 1240, window: 200_000 }, cost: { complete: false } });
});

test('a queued message can be edited or removed, and reaches the model at its next step', async () => {
  const place = scratch();
  const model = await serve(place, [bash('touch a')]);
  const engine = await openEngine(place);
  engine.send();
  await engine.approval();
  engine.send('Also this.');
  engine.send('Never mind.');
  const [first, second] = engine.chat.state.settings.queue;
  engine.chat.editQueued(first.id, 'Also that.');
  engine.chat.editQueued(second.id);
  await engine.answer();
  await engine.chat.outcome;
  expect(lastText(model.requests[1])).toBe('Also that.');
  expect(() => engine.chat.editQueued(first.id, 'Late')).toThrow(/sent already/);
});

test('Stop keeps the streamed text and the queue, which outlasts a restart', async () => {
  const place = scratch();
  const model = await serve(place, [(response) => sendDelta(response, { content: 'Half a' })]);
  const engine = await openEngine(place);
  engine.send();
  await expect.poll(() => engine.shown().items.at(-1)).toMatchObject({ text: 'Half a' });
  engine.send('Queued.');
  await engine.chat.stop();
  expect(await engine.chat.outcome).toBe('stopped');

  const again = await openEngine(place, { chatId: engine.chatId });
  await again.turn('Next.');
  expect(model.requests[1].messages.slice(-2).map(({ content }) => content)).toEqual(['Half a', 'Queued.\n\nNext.']);
});

test('a message sent while the turn is stopping starts the next one, unless Stop comes again', async () => {
  const place = scratch();
  const model = await serve(place, [() => {}, 'Heard.', () => {}]);
  const engine = await openEngine(place);
  for (const stopsAgain of [false, true]) {
    const asked = model.requests.length;
    engine.send();
    await expect.poll(() => model.requests.length).toBe(asked + 1);
    const stopping = engine.chat.stop();
    engine.send('This instead.');
    await (stopsAgain ? engine.chat.stop() : stopping);
    expect(await engine.chat.outcome).toBe(stopsAgain ? 'stopped' : 'done');
    expect(engine.chat.state.settings.queue).toHaveLength(stopsAgain ? 1 : 0);
  }
  expect(lastText(model.requests[1])).toContain('This instead.');
});

test('a queued message that another process has sent is not sent again', async () => {
  const place = scratch();
  const model = await serve(place, [() => {}]);
  const engine = await openEngine(place);
  engine.send();
  await expect.poll(() => model.requests.length).toBe(1);
  engine.send('Queued.');
  const [queued] = engine.chat.state.settings.queue;
  await engine.chat.stop();
  await (await openEngine(place, { chatId: engine.chatId })).turn('From elsewhere.');

  const before = engine.items();
  expect(() => engine.chat.editQueued(queued.id, 'Changed.')).toThrow(/sent already/);
  await engine.turn('Next.');
  expect(engine.items().slice(0, before.length)).toEqual(before);
});

test('a search that fails has its cost counted, and an answer in two parts comes back whole', async () => {
  const place = scratch();
  const search = call('agent', { prompt: 'Where?' });
  const model = await serve(place, [
    search,
    call('ls'),
    (response) => sendError(response, 400, { message: 'No more' }),
    search,
    (response) => sendDelta(response, { content: 'In a' }, 'length'),
    '.txt.',
  ]);
  place.configure(model.config({ cost_per_1m_in: 1000, cost_per_1m_out: 0 }));
  const engine = await openEngine(place);
  expect(await engine.turn()).toBe('done');
  expect(model.results).toEqual([expect.stringContaining('No more'), 'In a.txt.']);
  // Six replies, and the title.
  await expect.poll(() => engine.chat.state.items.cost().dollars).toBeCloseTo(7 * 1.2);
});

test('a turn that is killed while it waits for the model says so once, and can be tried again', async () => {
  const place = scratch();
  const model = await serve(place, [call('ls'), () => {}]);
  const { child, ended } = startLathe(place, ['run', 'Look.']);
  await expect.poll(() => model.requests.length).toBe(2);
  child.kill('SIGKILL');
  await ended;
  const { project } = await openEngine(place);
  const chatId = project.chats.list().find(({ title }) => title === 'Look.')!.id;
  const engine = await openEngine(place, { chatId });
  expect(engine.items().at(-1)).toMatchObject({ canRetry: true });
  engine.chat.retry();
  expect(await engine.chat.outcome).toBe('done');
  expect(notices(engine)).toEqual(['Lathe ended during this turn.']);
});

test('a rewind to a queued message is not taken for a crash', async () => {
  const place = scratch();
  await serve(place, [bash('touch a')]);
  const engine = await openEngine(place);
  engine.send();
  await engine.approval();
  engine.send('Also this.');
  await engine.answer();
  await engine.chat.outcome;
  engine.project.chats.rewind(engine.chatId, engine.chat.turns()[1].id);
  expect(notices(await openEngine(place, { chatId: engine.chatId }))).toEqual(['Rewound to here.']);
});

test('a failed turn says why, and Retry goes on from there', async () => {
  const place = scratch();
  const model = await serve(place, [(response) => sendError(response, 401, { message: 'Bad key' })]);
  const engine = await openEngine(place);
  expect(await engine.turn()).toBe('failed');
  expect(engine.items().at(-1)).toMatchObject({ level: 'error', canRetry: true, text: expect.stringMatching(/key/) });
  engine.chat.retry();
  expect(await engine.chat.outcome).toBe('done');
  expect(model.requests[1].messages).toEqual(model.requests[0].messages);
});

test('the wait before a retry shows, Stop ends it, and the broken reply is gone', async () => {
  const place = scratch();
  await serve(place, [
    (response) => {
      sendDelta(response, { content: 'Broken' });
      response.end();
    },
    (response) => sendError(response, 429, { message: 'Slow down' }, { 'retry-after': '200' }),
  ]);
  const engine = await openEngine(place);
  engine.send();
  await expect
    .poll(() => engine.shown().status.retry)
    .toMatchObject({ attempt: 3, reason: expect.stringMatching(/Slow down/) });
  await engine.chat.stop();
  expect(engine.items().filter(({ kind }) => kind === 'assistant')).toEqual([]);
});

test('a model that repeats itself is warned, and then stopped', async () => {
  const place = scratch();
  const model = await serve(
    place,
    Array.from({ length: 100 }, (_, step) => call(step % 2 ? 'ls' : 'glob', { pattern: '*' })),
  );
  const engine = await openEngine(place);
  expect(await engine.turn()).toBe('failed');
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/keep making the same calls/);
  expect(notices(engine)).toEqual([expect.stringMatching(/repeating/)]);
});

test('a reply cut off at the output limit runs no call, and is asked to go on', async () => {
  const place = scratch();
  const cutOff = (response) => {
    sendDelta(response, {
      tool_calls: [{ index: 0, id: 'a', function: { name: 'bash', arguments: '{"command":"touch a"}' } }],
    });
    sendDelta(response, {}, 'length');
  };
  const model = await serve(place, [cutOff]);
  const engine = await openEngine(place, { yolo: true });
  expect(await engine.turn()).toBe('done');
  expect(lastText(model.requests[1])).toMatch(/output limit/);
  expect(place.exists('a')).toBe(false);
});

test('a change of mode is appended, so the prompt cache holds', async () => {
  const place = scratch();
  const model = await serve(place, []);
  const engine = await openEngine(place);
  await engine.turn();
  engine.chat.state.set('mode', 'plan');
  await engine.turn('Now plan.');
  await engine.turn('More.');
  const [first, second, third] = model.requests;
  expect(third.messages.slice(0, first.messages.length)).toEqual(first.messages);
  expect([lastText(second), lastText(third)]).toEqual([expect.stringMatching(/Mode: plan/), 'More.']);
});

test('a tool that is disabled in the middle of a turn is no longer offered', async () => {
  const place = scratch();
  const model = await serve(place, [() => (place.write('crush.json', '{"disabled_tools":["fetch"]}'), call('ls'))]);
  await (await openEngine(place)).turn();
  expect(model.requests.map(({ tools }) => tools.some((tool) => tool.function.name === 'fetch'))).toEqual([
    true,
    false,
  ]);
});

test('the model titles a chat, unless the user has done so first', async () => {
  const place = scratch();
  const model = await serve(place, []);
  model.aside = '"Fix the rounding."';
  const [titled, renamed] = [await openEngine(place), await openEngine(place)];
  const turn = renamed.turn();
  renamed.project.chats.rename(renamed.chatId, 'Mine');
  await turn;
  await titled.turn();
  await expect
    .poll(() =>
      titled.project.chats
        .list()
        .map(({ title }) => title)
        .toSorted(),
    )
    .toEqual(['Fix the rounding', 'Mine']);
});
