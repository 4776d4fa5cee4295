import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { call, sendDelta, sendError, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const OVERFLOW = { message: "This model's maximum context length is 10000 tokens.", code: 'context_length_exceeded' };
const todos = call('todos', { todos: [{ content: 'Mend the totals', status: 'in_progress' }] });

async function longChat(files: number) {
  const place = scratch();
  const names = Array.from({ length: files }, (_, index) => `${index}.txt`);
  for (const name of names) place.write(name, `some words in ${name}\n`.repeat(100));
  const model = await serve(place, [todos, ...names.map((name) => view(name))]);
  const engine = await openEngine(place);
  await engine.turn('Mend the totals. Never touch legacy/.');
  return { place, model, engine };
}

test('/compact keeps the task, the to-do list and whole pairs, and the stored chat stays whole', async () => {
  const { place, model, engine } = await longChat(12);
  const before = engine.items();
  model.aside = 'The notes.';
  engine.chat.compact();
  expect(await engine.chat.outcome).toBe('done');
  expect(engine.items().slice(0, before.length)).toEqual(before);

  await (await openEngine(place, { chatId: engine.chatId })).turn('Go on.');
  const [, summary, ...kept] = model.requests.at(-1).messages;
  expect(summary.content).toMatch(/Never touch legacy[^]*The notes[^]*\[in_progress\] Mend the totals/);
  expect(kept.map(({ role }) => role).join(' ')).toBe('assistant tool assistant tool assistant user');
});

test('a second compaction still has the task and the to-do list', async () => {
  const { model, engine } = await longChat(12);
  for (const text of ['One.', 'Two.']) {
    engine.chat.compact();
    await engine.chat.outcome;
    await engine.turn(text);
  }
  expect(model.requests.at(-1).messages[1].content).toMatch(/Never touch legacy[^]*\[in_progress\] Mend the totals/);
});

test('a history that is too long to summarise at once is summarised in pieces', async () => {
  const { model, engine } = await longChat(40);
  const fits = (body) => JSON.stringify(body).length < 35_000;
  const limited = (response, body) => (fits(body) ? 'Fine.' : sendError(response, 400, OVERFLOW));
  const pieces: string[] = [];
  model.aside = (response, body) => {
    if (fits(body)) pieces.push(body.messages[1].content);
    return limited(response, body);
  };
  model.play(limited, limited, limited, limited);
  expect(await engine.turn('What is left?')).toBe('done');
  expect(pieces.length).toBeGreaterThan(2);
  for (const index of [0, 15, 30]) expect(pieces.join('')).toContain(`words in ${index}.txt`);
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/Never touch legacy[^]*What is left/);
});

test('an overflow that no compaction mends ends the turn after a few tries', async () => {
  const place = scratch();
  const model = await serve(
    place,
    Array(20).fill((response) => sendError(response, 400, OVERFLOW)),
  );
  expect(await (await openEngine(place)).turn()).toBe('failed');
  expect(model.requests).toHaveLength(4);
});

test('it compacts before the window fills', async () => {
  const { place, model, engine } = await longChat(12);
  place.configure(model.config({ context_window: 20_000 }));
  model.play((response) => {
    sendDelta(response, { content: 'Nearly full.' });
    const last = {
      choices: [{ index: 0, delta: {}, finish_reason: 'stop' }],
      usage: { prompt_tokens: 17_000, completion_tokens: 5 },
    };
    response.end(`data: ${JSON.stringify(last)}\n\ndata: [DONE]\n\n`);
  });
  await engine.turn('One.');
  await engine.turn('Two.');
  const [full, compacted] = model.requests.slice(-2).map(({ messages }) => messages.length);
  expect(compacted).toBeLessThan(full / 2);
});

const attached = (engine, characters: number) => {
  const attachments = [{ name: 'log.txt', text: `${'x'.repeat(characters / 2)}needle${'x'.repeat(characters / 2)}` }];
  engine.project.chats.send(engine.chatId, {
    text: 'Read this.',
    attachments,
    images: [{ mediaType: 'image/png', base64: 'aW1hZ2U=' }],
  });
  return engine.chat.outcome;
};
const warnings = (engine) => engine.items().filter((item) => item.kind === 'notice' && item.level === 'warning');

test('the message that fills the window reaches the model whole, with its file and its image', async () => {
  const { place, model, engine } = await longChat(12);
  place.configure(model.config({ supports_attachments: true }));
  model.play((response) => sendError(response, 400, OVERFLOW));
  expect(await attached(engine, 40_000)).toBe('done');
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/# Notes.*needle.*aW1hZ2U=/);
  expect(warnings(engine)).toEqual([]);
});

test('a message that cannot fit is summarised, and the user is told', async () => {
  const { place, model, engine } = await longChat(2);
  place.configure(model.config({ supports_attachments: true, context_window: 10_000 }));
  expect(await attached(engine, 60_000)).toBe('done');
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('needle');
  expect(warnings(engine)).toMatchObject([{ text: expect.stringContaining('does not fit') }]);
});

test('a switch to a small model compacts, and keeps the results not yet read, though the server counts no tokens', async () => {
  const place = scratch();
  for (const name of ['one', 'two', 'three'])
    place.write(name, `${'a line of some length\n'.repeat(400)}needle ${name}\n`);
  const uncounted = (file_path: string) => (response) => {
    if (file_path === 'three') place.configure(model.config({ context_window: 12_000 }));
    const fn = { name: 'view', arguments: JSON.stringify({ file_path }) };
    const choices = [{ delta: { tool_calls: [{ id: file_path, function: fn }] }, finish_reason: 'tool_calls' }];
    response.end(`data: ${JSON.stringify({ choices, usage: { prompt_tokens: 0, completion_tokens: 0 } })}\n\n`);
  };
  const model = await serve(place, ['one', 'two', 'three'].map(uncounted));
  expect(await (await openEngine(place)).turn()).toBe('done');
  expect(model.results.map((text) => text.slice(-12))).toEqual(['needle three']);
});

test('a refusal is not taken for a summary', async () => {
  const { model, engine } = await longChat(2);
  model.aside = (response) => sendDelta(response, { refusal: 'No.' }, 'stop');
  engine.chat.compact();
  expect(await engine.chat.outcome).toBe('failed');
  expect(engine.items().filter((item) => item.kind === 'epoch')).toHaveLength(1);
});

test('Retry after a failed /compact compacts, and does not set the model to work', async () => {
  const { model, engine } = await longChat(2);
  const asked = model.requests.length;
  model.aside = (response) => sendError(response, 402, { message: 'No credit' });
  engine.chat.compact();
  expect(await engine.chat.outcome).toBe('failed');
  model.aside = 'The notes.';
  engine.chat.retry();
  expect(await engine.chat.outcome).toBe('done');
  expect(engine.items().at(-1)).toMatchObject({ compaction: { summary: expect.stringContaining('The notes.') } });
  expect(model.requests).toHaveLength(asked);
});

test('the request after a compaction has the mode, and a message typed meanwhile', async () => {
  const { model, engine } = await longChat(12);
  engine.chat.state.set('mode', 'plan');
  model.play(view('0.txt'), view('1.txt'), view('2.txt'), view('3.txt'), view('4.txt'), (response) =>
    sendError(response, 400, OVERFLOW),
  );
  model.aside = () => {
    engine.send('Meanwhile.');
    return 'The notes.';
  };
  const asked = model.requests.length;
  expect(await engine.turn('Plan it.')).toBe('done');
  expect(model.requests[asked + 6].messages.at(-1).content).toMatch(/Meanwhile[^]*Mode: plan/);
});
