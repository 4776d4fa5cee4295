// A service that Lathe knows nothing of refuses a request once, and then gets what it needs.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ThinkTagSplitter } from '#electron/engine/providers/chat/think-tags.ts';
import { view } from '#test/support/scripted-model.ts';
import { anthropic } from '#test/support/strict/anthropic.ts';
import { gemini, groq, llamaCpp, mistral, moonshot, plainChat, xai } from '#test/support/strict/chat.ts';
import { demand } from '#test/support/strict/service.ts';
import { Conversation, failureOf, modelOf, serveStrictly } from './support.ts';

const WORK = { reasoning: 'Look first.', calls: [view('a.ts')] };
const SCHEMA = {
  type: 'object',
  additionalProperties: false,
  properties: {
    pattern: { type: 'string', pattern: '[a-z]+', maxLength: 100_000 },
    id: { type: 'string', pattern: '^\\d+$', maxLength: 20 },
  },
};

async function open(dialect, entry = {}, provider = {}) {
  const service = await serveStrictly(dialect);
  const chat = new Conversation();
  chat.tools[0]!.parameters = SCHEMA;
  return { service, chat, model: await modelOf({ ...service.provider(entry), ...provider }) };
}

const refusing = (test: (body) => unknown, message: string, dialect = plainChat) => ({
  ...dialect,
  check: (body) => demand(!test(body), message),
});

test.each([
  ['Mistral', mistral, [/Unexpected role/]],
  ['Moonshot', moonshot, [/reasoning_content is missing/]],
  ['Groq', groq, [/'reasoning'/]],
  ['xAI', xai, [/schema/]],
  ['llama.cpp', llamaCpp, [/must alternate/, /length 9/]],
  [
    'a Gemma template',
    refusing(({ messages }) => messages[0].role === 'system', 'System role not supported'),
    [/System/],
  ],
  [
    'a strict server',
    refusing((body) => body.stream_options, "Unknown parameter: 'stream_options'"),
    [/stream_options/],
  ],
  [
    "a proxy for OpenAI's models",
    refusing((body) => body.max_tokens, "Use 'max_completion_tokens' instead of 'max_tokens'"),
    [/instead/],
  ],
  ['a model with a lower limit', refusing((body) => body.max_tokens, 'max_tokens must be at most 4096'), [/at most/]],
])('%s', async (_, dialect, refusals) => {
  const { service, model, chat } = await open(dialect, { default_max_tokens: 8000 });
  service.play(WORK, WORK, WORK);
  for (let step = 0; step < 3; step++) {
    await chat.step(model);
    chat.messages.push({ role: 'user', text: 'One more thing.', images: [] });
  }
  expect((await chat.step(model)).text).toBe('All done.');
  expect(service.rejections).toEqual(refusals.map((words) => expect.stringMatching(words)));
});

test('Gemini behind a gateway gets its part of OpenAPI, and keeps the limits that it takes', async () => {
  const { service, model, chat } = await open(gemini, {}, { type: 'openai-compat' });
  await chat.step(model);
  expect(service.requests[0].tools[0].function.parameters.properties.id).toEqual(SCHEMA.properties.id);
  expect(service.rejections).toHaveLength(1);
});

test('no service is sent a keyword that a grammar refuses, and the others stay', async () => {
  const { service, model, chat } = await open(llamaCpp);
  await chat.step(model);
  const { properties } = service.requests[0].tools[0].function.parameters;
  expect([properties, service.rejections]).toEqual([{ ...SCHEMA.properties, pattern: { type: 'string' } }, []]);
});

test('an image that is refused with HTTP 500 is left out', async () => {
  const { model, chat } = await open(llamaCpp);
  chat.messages = [{ role: 'user', text: 'Look.', images: [{ mediaType: 'image/png', base64: 'aW1hZ2U=' }] }];
  expect(await chat.step(model)).toMatchObject({ text: 'All done.', warning: expect.stringContaining('mmproj') });
});

test('the user is told once of a setting that is refused', async () => {
  const dialect = refusing((body) => body.reasoning_effort, 'reasoning_effort is not supported');
  const { model, chat } = await open(dialect, { default_reasoning_effort: 'high' });
  expect((await chat.step(model)).warning).toContain('without `reasoning_effort`');
  expect((await chat.step(model)).warning).toBeUndefined();
});

test("a reply's limit that does not fit the window is left out of that request alone", async () => {
  const message = "This model's maximum context length is 8192 tokens (500 in the messages, 8000 in the completion).";
  const dialect = refusing((body) => body.max_tokens && body.messages.length === 2, message);
  const { service, model, chat } = await open(dialect, { default_max_tokens: 8000 });
  await chat.step(model);
  await chat.step(model);
  expect(service.requests.map((body) => body.max_tokens)).toEqual([undefined, 8000]);
});

test('thinking that Claude takes back neither with nor without an empty text block is left out', async () => {
  const hasThinking = ({ messages }) => JSON.stringify(messages).includes('"thinking"');
  const { service, model, chat } = await open(
    refusing(hasThinking, '`thinking` blocks cannot be modified.', anthropic),
  );
  service.play(WORK);
  await chat.step(model);
  expect((await chat.step(model)).text).toBe('All done.');
  expect(service.requests[1].thinking).toMatchObject({ type: 'adaptive' });
});

test('repairs that do not help end in the error, and are forgotten', async () => {
  let refuses = true;
  const { service, model, chat } = await open(refusing(() => refuses, 'Bad schema, or stream_options.'));
  expect(await failureOf(model)).toMatchObject({ kind: 'rejected', message: expect.stringContaining('Bad schema') });
  refuses = false;
  await chat.step(model);
  expect(service.requests[0].stream_options).toBeDefined();
});

test('leading <think> text is reasoning, and goes back to its model as it came', async () => {
  const { service, model, chat } = await open(plainChat);
  service.play({ text: '<think>Five? No.</think>\n\nFour.' });
  expect(await chat.step(model)).toMatchObject({ text: 'Four.', reasoning: 'Five? No.' });
  expect(chat.shown).toEqual({ text: 'Four.', reasoning: 'Five? No.' });
  await chat.step(model);
  expect(service.requests[1].messages[2].content).toBe('<think>Five? No.</think>\n\nFour.');
});

test.each([
  ['\n<think>a < b </thin</think>\n c <think>d', { reasoning: 'a < b </thin', text: 'c <think>d' }],
  ['<think>never closed </', { reasoning: 'never closed </', text: '' }],
  [' <thing> <think>x</think>', { reasoning: '', text: ' <thing> <think>x</think>' }],
  ['<th', { reasoning: '', text: '<th' }],
])('%j splits alike, wherever the stream is cut', (whole, expected) => {
  const property = fc.property(fc.array(fc.nat(whole.length)), (cuts) => {
    const written = { text: '', reasoning: '' };
    const splitter = new ThinkTagSplitter((field, delta) => void (written[field] += delta));
    const ends = [...cuts.toSorted((a, b) => a - b), whole.length];
    for (const [at, end] of ends.entries()) splitter.add(whole.slice(ends[at - 1] ?? 0, end));
    splitter.end();
    expect(written).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
