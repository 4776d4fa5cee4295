// Replies and summaries that cannot be used as they are, and what unfinished work costs.
import { expect, test } from 'vitest';
import { holdsTextCall } from '#electron/engine/agent/text-calls.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { sendDelta, sendError, type Step, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const EMPTY: Step = (response) => sendDelta(response, { content: '\n' }, 'stop');
const AS_TEXT = '<tool_call>\n{"name": "view", "arguments": {"file_path": "a.txt"}}\n</tool_call>';

async function start(steps: Step[], entry = {}) {
  const place = scratch();
  place.write('a.txt', 'some words\n'.repeat(300));
  const model = await serve(place, steps);
  place.configure(model.config(entry));
  return { place, model, engine: await openEngine(place) };
}

test.each([
  ['empty', EMPTY, /was empty/, /empty replies/],
  ['a call written as text', AS_TEXT, /written as text/, /calls as text/],
])('a reply that is %s is asked for again twice, and then fails the turn', async (_, useless, correction, failure) => {
  const { model, engine } = await start([useless, useless, view('a.txt'), useless, 'Done.', useless, useless, useless]);
  expect(await engine.turn()).toBe('done');
  expect(model.requests[1].messages.at(-1).content).toMatch(correction);
  expect(await engine.turn('Again.')).toBe('failed');
  expect(engine.items().at(-1)).toMatchObject({ level: 'error', text: expect.stringMatching(failure) });
  expect(model.requests).toHaveLength(8);
  expect(await engine.turn('Once more.')).toBe('done');
});

test.each([
  [AS_TEXT, true],
  ['I will look.\n<function=view>\n<parameter=file_path>a</parameter>', true],
  ['[TOOL_CALLS]view[ARGS]{}', true],
  ['```json\n{"name": "view", "arguments": {}}\n```', true],
  ['{"name": "shop", "arguments": {}}', false],
  [`The parser expects this:\n\n\`\`\`\n${AS_TEXT}\n\`\`\``, false],
  ['Qwen writes `<function=view>` for a call.', false],
])('%j is a call written as text: %s', (text, expected) => {
  expect(holdsTextCall(text, ['view'])).toBe(expected);
});

test('a model that is loading is waited for longer than a server that fails', async () => {
  const loading: Step = (response) => sendError(response, 503, { message: 'Loading model' }, { 'retry-after': '0' });
  const { engine } = await start(Array<Step>(10).fill(loading));
  expect(await engine.turn()).toBe('done');
});

test('a summary that is cut off is asked for again, and never taken', async () => {
  const { model, engine } = await start([view('a.txt')]);
  await engine.turn();
  const compact = () => (engine.chat.compact(), engine.chat.outcome);
  model.aside = (response) => sendDelta(response, { content: 'Half of' }, 'length');
  expect(await compact()).toBe('failed');
  model.aside = (response, { messages }) =>
    /under 200 words/.test(messages[0].content)
      ? 'Whole notes.'
      : sendDelta(response, { content: 'Half of' }, 'length');
  expect(await compact()).toBe('done');
  await engine.turn('Go on.');
  expect(model.requests.at(-1).messages[1].content).toContain('Whole notes.');
  expect(JSON.stringify(model.requests.at(-1))).not.toContain('Half of');
});

test('the skills in use outlast each compaction, and one that is too long is named', async () => {
  const { place, model, engine } = await start([view('short/SKILL.md'), view('long/SKILL.md'), view('a.txt')], {
    context_window: 40_000,
  });
  place.write('short/SKILL.md', 'Every tag starts with heron-.\n');
  place.write('long/SKILL.md', 'A long rule about egrets.\n'.repeat(600));
  await engine.turn();
  for (const text of ['One.', 'Two.']) {
    engine.chat.compact();
    await engine.chat.outcome;
    await engine.turn(text);
  }
  const summary = model.requests.at(-1).messages[1].content;
  expect(summary).toMatch(/View long\/SKILL.md again/);
  expect(summary).toMatch(/starts with heron-/);
  expect(summary).not.toContain('egrets');
});

test('the title and a stopped reply count towards the cost', async () => {
  const { model, engine } = await start(['Hello.'], { cost_per_1m_in: 1000, cost_per_1m_out: 0 });
  const dollars = () => engine.shown().status.cost.dollars;
  await engine.turn();
  // The scripted model counts 1,200 tokens for each request.
  await expect.poll(dollars).toBeCloseTo(2.4);

  const held = model.hold();
  engine.send('Go on.');
  sendDelta(await held, { content: 'A long' });
  await expect.poll(() => engine.shown().items.at(-1)).toMatchObject({ text: 'A long' });
  await engine.chat.stop();
  await expect.poll(dollars).toBeCloseTo(2.4 + 1.24, 1);
});
