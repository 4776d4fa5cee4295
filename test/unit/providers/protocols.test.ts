import { describe, expect, test } from 'vitest';
import { call, view } from '#test/support/scripted-model.ts';
import { anthropic } from '#test/support/strict/anthropic.ts';
import { deepSeek, gemini, mistral, ollama, openRouter, plainChat } from '#test/support/strict/chat.ts';
import { responses } from '#test/support/strict/responses.ts';
import { DAMAGED_IMAGE, demand } from '#test/support/strict/service.ts';
import { Conversation, failureOf, openModels, serveStrictly } from './support.ts';

const DIALECTS = { plainChat, deepseek: deepSeek, ollama, openRouter, gemini, mistral, responses, anthropic };
/** Under these ids, Lathe knows a service's habits from the start. */
const idOf = (dialect) =>
  new Map([
    [deepSeek, 'deepseek'],
    [mistral, 'mistral'],
  ]).get(dialect) ?? dialect.model;
const WORK = { reasoning: 'Look first.', text: 'Looking.', calls: [view('a.ts'), view('b.ts')] };
const IMAGE = { mediaType: 'image/png', base64: 'aW1hZ2U=' };

async function open(dialect, model = {}) {
  const service = await serveStrictly(dialect);
  const { models } = await openModels({ providers: { [idOf(dialect)]: service.provider(model) } });
  return { service, model: await models.resolve(), chat: new Conversation() };
}

describe.each(Object.entries(DIALECTS))('%s', (name, dialect) => {
  test('streams calls and usage, and takes back its own reasoning and the results', async () => {
    const { service, model, chat } = await open(dialect);
    service.play(WORK, WORK);
    const reasoning = ['plainChat', 'gemini', 'mistral'].includes(name) ? '' : WORK.reasoning;
    const reply = await chat.step(model, { images: [IMAGE], failed: true });
    expect(chat.shown).toEqual({ text: 'Looking.', reasoning });
    expect(reply).toMatchObject({
      ...chat.shown,
      finish: 'complete',
      usage: { input: 200, output: 50, cacheRead: 800 },
    });
    expect(reply.calls.map((each) => JSON.parse(each.arguments).file_path)).toEqual(['a.ts', 'b.ts']);
    await chat.step(model, { text: '', failed: true });
    expect((await chat.step(model)).text).toBe('All done.');

    const [, earlier, later] = service.requests.map((body) => body.messages ?? body.input);
    expect(later.slice(0, earlier.length)).toEqual(earlier);
    expect(JSON.stringify(earlier)).toContain(IMAGE.base64);
    expect(JSON.stringify(earlier)).toContain(name === 'gemini' ? service.sign(reply.calls[0]!.id) : reasoning);
    expect(service.rejections).toEqual([]);
  });

  test('an image that is refused is left out once and for all, and later ones are sent', async () => {
    const { service, model, chat } = await open(dialect);
    service.play(WORK, WORK, WORK);
    await chat.step(model, { images: [DAMAGED_IMAGE] });
    expect((await chat.step(model, { images: [IMAGE] })).warning).toContain('Could not process image');
    await chat.step(model);
    expect((await chat.step(model)).warning).toBeUndefined();
    expect(service.rejections).toHaveLength(1);
    expect(JSON.stringify(service.requests.at(-1))).toMatch(new RegExp(`image is left out.*${IMAGE.base64}`));
  });

  test('goes on after malformed calls, blank text and half a character', async () => {
    const { service, model, chat } = await open(dialect);
    const calls = [call('view', '{"file'), call('no such.tool', '[]'), call('view', String.raw`{"a":"\ud83d"}`)];
    service.play({ reasoning: 'Hm.', text: '\n\n', calls });
    expect((await chat.step(model)).calls[0]?.arguments).toBe('{"file');
    await chat.step(model);
    expect(service.rejections).toEqual([]);
  });

  test('takes a message that comes right after results, as a queued one does', async () => {
    const { service, model, chat } = await open(dialect);
    service.play(WORK, WORK);
    for (const images of [[], [IMAGE]]) {
      await chat.step(model, { images });
      chat.messages.push({ role: 'user', text: 'One more thing.', images: [] });
    }
    await chat.step(model);
    expect(JSON.stringify(service.requests.at(-1)).match(/One more thing/g)).toHaveLength(2);
    expect(service.rejections).toEqual([]);
  });

  test('gives no calls from a reply that hit the token limit', async () => {
    const { service, model, chat } = await open(dialect);
    service.play({ ...WORK, finish: { anthropic: 'max_tokens', responses: 'max_output_tokens' }[name] ?? 'length' });
    expect(await chat.step(model)).toMatchObject({ finish: 'length', calls: [], text: 'Looking.' });
    await chat.step(model);
    expect(service.rejections).toEqual([]);
  });

  test('tells a cut stream, an error in the stream and an overflow apart', async () => {
    const { service, model } = await open(dialect);
    const error = { type: 'overloaded_error', message: 'Overloaded' };
    service.play(
      { ...WORK, cut: true },
      { ...WORK, error: name === 'responses' ? { type: 'error', message: 'Overloaded' } : { type: 'error', error } },
    );
    expect(await failureOf(model)).toMatchObject({ kind: 'transient', message: expect.stringContaining('broke off') });
    expect(await failureOf(model)).toMatchObject({ kind: 'transient', message: expect.stringContaining('Overloaded') });
    service.maxBytes = 10;
    expect((await failureOf(model)).kind).toBe('overflow');
  });

  test.each(['headers', 'arguments'] as const)('stops while waiting for %s, and hangs up', async (hold) => {
    const { service, model, chat } = await open(dialect);
    service.play({ ...WORK, hold });
    const stop = new AbortController();
    const outcome = chat.step(model, {}, stop.signal).catch((error) => error);
    await expect.poll(() => service.holding).toBe(1);
    stop.abort('the reason');
    expect(await outcome).toBe('the reason');
    await expect.poll(() => service.holding).toBe(0);
  });
});

test('one chat passes through every service, there and back', async () => {
  const services = await Promise.all(Object.values(DIALECTS).map(serveStrictly));
  const { models } = await openModels({
    providers: Object.fromEntries(services.map((each) => [idOf(each.dialect), each.provider()])),
  });
  const chat = new Conversation();
  for (const service of [...services, ...services.toReversed()]) {
    service.play(WORK);
    await chat.step(
      await models.resolve({ provider: idOf(service.dialect), model: service.dialect.model, effort: 'high' }),
    );
  }
  expect(services.flatMap(({ rejections }) => rejections)).toEqual([]);
  expect(JSON.stringify(services[0]!.requests.at(-1))).not.toContain(WORK.reasoning);
  expect(services.at(-1)!.requests[0].output_config).toEqual({ effort: 'high' });
  expect(services.at(-2)!.requests[0].reasoning.effort).toBe('high');
});

test('thinking from before a change to the prefix is left out, and later thinking is kept', async () => {
  const { service, model, chat } = await open(anthropic);
  service.play(WORK, { ...WORK, reasoning: '' });
  await chat.step(model);
  chat.system = 'Be thorough.';
  Object.assign(chat.messages[1]!, { prefixChanged: true });
  await chat.step(model);
  await chat.step(model);
  const replies = service.requests[2].messages.filter(({ role }) => role === 'assistant');
  expect(replies.map(({ content }) => content[0].type)).toEqual(['text', 'thinking']);
  expect(service.rejections).toEqual([]);
});

test.each(Object.entries({ anthropic, responses, openRouter, gemini }))(
  '%s: refused reasoning is dropped once and for all',
  async (_, dialect) => {
    const { service, model, chat } = await open(dialect);
    service.play(WORK, WORK, WORK);
    await chat.step(model);
    service.account = 'second';
    for (let step = 0; step < 3; step++) await chat.step(model);
    expect(service.rejections).toHaveLength(1);
    expect(service.requests).toHaveLength(4);
  },
);

test("Claude's limits and kind of thinking come from its service, and the history is cached", async () => {
  const service = await serveStrictly(anthropic);
  const { models } = await openModels({
    providers: { claude: { ...service.provider(), base_url: service.url.replace('/v1', '') } },
    models: { large: { provider: 'claude', model: anthropic.model, think: true, temperature: 0.2 } },
  });
  service.play(
    { text: 'Wait.', finish: 'pause_turn' },
    { ...WORK, finish: 'refusal' },
    { ...WORK, finish: 'schema_enforcement_failed' },
  );
  const model = await models.resolve();
  expect((await new Conversation().step(model)).finish).toBe('paused');
  expect(await new Conversation().step(model)).toMatchObject({
    finish: 'refusal',
    calls: [],
    warning: 'It could do harm.',
  });
  expect((await failureOf(model)).kind).toBe('transient');
  expect(model.contextWindow).toBe(1_000_000);
  expect(service.requests[0]).toMatchObject({
    max_tokens: 32_000,
    thinking: { type: 'adaptive' },
    cache_control: { type: 'ephemeral' },
  });
});

test('a model that takes no images is told that one is left out', async () => {
  const { service, model, chat } = await open(plainChat, { supports_attachments: false });
  service.play(WORK);
  await chat.step(model, { images: [IMAGE] });
  await chat.step(model);
  expect(JSON.stringify(service.requests[1])).not.toContain(IMAGE.base64);
  expect(service.requests[1].messages.at(-1).content).toContain('image is left out');
});

test('Gemini gets schemas in the part of OpenAPI that it takes', async () => {
  const { service, model, chat } = await open(gemini);
  chat.tools[0]!.parameters = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    additionalProperties: false,
    required: ['title', 'gone'],
    properties: {
      title: { type: ['string', 'null'], format: 'uri', default: '' },
      level: { type: 'integer', enum: [1, 2], exclusiveMinimum: 0 },
      mixed: { type: ['string', 'array'], items: {} },
      kind: { oneOf: [{ const: 'a' }, { type: 'null' }] },
    },
  };
  await chat.step(model);
  expect(service.requests[0].tools[0].function.parameters).toEqual({
    type: 'object',
    required: ['title'],
    properties: {
      title: { type: 'string', nullable: true },
      level: { type: 'integer' },
      mixed: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
      kind: { nullable: true, anyOf: [{ type: 'string', enum: ['a'] }] },
    },
  });
});

const BY_BUDGET = { capabilities: { thinking: { types: { enabled: { supported: true } } } }, max_tokens: 64_000 };

test.each([
  ['an older Claude', BY_BUDGET, {}, undefined],
  ['an older Claude', BY_BUDGET, { think: true }, { type: 'enabled', budget_tokens: 8192 }],
  [
    'an older Claude',
    BY_BUDGET,
    { reasoning_effort: 'high', max_tokens: 4000 },
    { type: 'enabled', budget_tokens: 3000 },
  ],
  ['an older Claude', BY_BUDGET, { think: true, max_tokens: 1000 }, undefined],
  ['a gateway that says nothing', {}, {}, undefined],
  ['a gateway that says nothing', {}, { reasoning_effort: 'low' }, { type: 'adaptive', display: 'summarized' }],
])('thinking at %s (%#)', async (_, listing, tuning, thinking) => {
  const service = await serveStrictly({ ...anthropic, model: 'claude-x', listing, check() {} });
  const large = { provider: 'claude', model: 'claude-x', ...tuning };
  const { models } = await openModels({ providers: { claude: service.provider() }, models: { large } });
  await new Conversation().step(await models.resolve());
  expect(service.requests[0].thinking).toEqual(thinking);
});

test('an organisation that may not see summaries of reasoning goes on without them', async () => {
  const refusal = 'Your organization must be verified to generate reasoning summaries.';
  const { service, model, chat } = await open({
    ...responses,
    check: (body) => demand(!body.reasoning.summary, refusal),
  });
  await chat.step(model);
  await chat.step(model);
  expect(service.rejections).toEqual([refusal]);
});
