// Presets are only resolved here, never called.
import { expect, test } from 'vitest';
import { modelStatus, providerOverview } from '#electron/engine/providers/overview.ts';
import { lookUp } from '#electron/engine/providers/prices.ts';
import { loadProtocol } from '#electron/engine/providers/remote-model.ts';
import { ProviderSetup } from '#electron/engine/providers/setup.ts';
import { anthropic } from '#test/support/strict/anthropic.ts';
import { ollama, plainChat } from '#test/support/strict/chat.ts';
import { KEY } from '#test/support/strict/service.ts';
import { Conversation, eventStream, GREETING, listen, modelOf, openModels, serveStrictly } from './support.ts';

const ELSEWHERE = 'https://models.invalid/v1';
const large = (provider: string) => ({ models: { large: { provider, model: 'm' } } });

test.each([
  ['openai', {}, 'any-new-model', 'responses'],
  ['shop', { type: 'openai', base_url: ELSEWHERE }, 'gpt-6-sol', 'responses'],
  ['shop', { type: 'openai', base_url: ELSEWHERE }, 'qwen3', 'chat'],
  ['shop', { base_url: ELSEWHERE }, 'gpt-6-sol', 'chat'],
  ['shop', { type: 'anthropic', base_url: ELSEWHERE }, 'm', 'anthropic'],
  ['shop', { type: 'lmstudio' }, 'm', 'chat'],
  ['gemini', { type: 'google' }, 'm', 'chat'],
])('%s with %j and %s speaks %s', async (id, provider, model, name) => {
  const { models } = await openModels({ providers: { [id]: provider } });
  expect((await loadProtocol(await models.endpoint(id), model)).protocol.name).toBe(name);
});

test.each([
  [{}, /No model is set up.*--model/],
  [large('nowhere'), /no provider "nowhere".*anthropic/],
  [large('constructor'), /no provider "constructor"/],
  [large('anthropic'), /`lathe run` cannot read keys saved in the window: set ANTHROPIC_API_KEY/],
  [{ ...large('shop'), providers: { shop: { type: 'bedrock' } } }, /type "bedrock", which Lathe does not support/],
  [{ ...large('shop'), providers: { shop: { api_key: 'k' } } }, /needs a base_url/],
  [{ ...large('shop'), providers: { shop: { base_url: 'models.invalid:80' } } }, /must start with http/],
  [{ ...large('shop'), providers: { shop: { base_url: ELSEWHERE, disable: true } } }, /disabled/],
  [{ ...large('shop'), providers: { shop: { base_url: ELSEWHERE, api_key: '$SHOP_KEY' } } }, /SHOP_KEY is not set/],
])('explains what is wrong with %j', async (settings, message) => {
  const { models } = await openModels(settings);
  await expect(models.resolve()).rejects.toMatchObject({ kind: 'config', message: expect.stringMatching(message) });
});

test.each([
  ['ollama', 'http://localhost:11434', '/v1'],
  ['lmstudio', 'http://127.0.0.1:1234/', '/v1'],
  ['openrouter', 'https://openrouter.ai', '/api/v1'],
  ['openai', 'https://gateway.example.com', '/'],
])('%s at %s has the path %s', async (id, base_url, path) => {
  const { models } = await openModels({ providers: { [id]: { base_url } } });
  expect((await models.endpoint(id)).url.pathname).toBe(path);
});

test('a preset needs only its variable, which goes to no other address', async () => {
  const env = { OPENAI_API_KEY: 'from-env\n' };
  const preset = await openModels(large('openai'), { env });
  expect((await preset.models.endpoint('openai')).key?.value).toBe('from-env');
  expect(await preset.models.resolve()).toBe(await preset.models.resolve());
  const moved = await openModels({ providers: { openai: { base_url: ELSEWHERE } } }, { env });
  expect((await moved.models.endpoint('openai')).key).toBeUndefined();
});

test("cost comes from crush.json, then the service, and is otherwise unknown or, on one's own machine, nil", async () => {
  const costOf = async (provider) => (await new Conversation().step(await modelOf(provider))).usage?.cost;
  const service = await serveStrictly(plainChat);
  const price = { cost_per_1m_in: 10, cost_per_1m_out: 100, cost_per_1m_out_cached: 1 };
  expect(await costOf(service.provider(price))).toBeCloseTo((200 * 10 + 50 * 100 + 800) / 1e6, 10);
  expect(
    await costOf({
      base_url: await listen((_, response) => response.end(GREETING + eventStream({ usage: { cost: 0.25 } }))),
    }),
  ).toBe(0.25);
  expect(await costOf(service.provider())).toBeUndefined();
  expect(await costOf((await serveStrictly(ollama)).provider())).toBe(0);
});

test("the price list gives a known service's price, and only the window for a reseller", async () => {
  const { models } = await openModels({ providers: { shop: { base_url: ELSEWHERE } } });
  const usage = { input: 1000, output: 100, cacheRead: 5000, cacheWrite: 0 };
  const own = await lookUp(await models.endpoint('anthropic'), 'claude-opus-5-5', usage);
  expect(own.cost).toBeGreaterThan(0);
  expect(own.contextWindow).toBeGreaterThan(100_000);
  expect(await lookUp(await models.endpoint('shop'), 'claude-opus-5-5', usage)).toEqual({
    contextWindow: own.contextWindow,
  });
  expect(await lookUp(await models.endpoint('anthropic'), 'unheard-of', usage)).toEqual({});
});

test('set-up lists, tests and saves; the key stays out of crush.json and follows no change of address', async () => {
  const service = await serveStrictly(anthropic);
  const { place, config, context, models, keys } = await openModels({}, { inWindow: true });
  const setup = new ProviderSetup(config, context);
  const draft = { type: 'anthropic', baseUrl: service.url.replace('http://', ''), key: KEY } as const;
  await expect(setup.list({ ...draft, key: 'mistyped-key' })).rejects.toThrow(/\[hidden\].*all of it was copied/);
  const option = {
    id: anthropic.model,
    name: 'Claude Opus 5.6',
    contextWindow: 1_000_000,
    efforts: ['low', 'medium', 'high', 'max'],
  };
  expect(await setup.list(draft)).toEqual([option]);
  await expect(setup.test(draft, 'typo')).rejects.toThrow(/no such model/);
  await setup.test(draft, anthropic.model);
  await setup.save(draft, anthropic.model);

  expect(modelStatus(config.current)).toMatchObject({
    large: { provider: 'local' },
    providers: [{ models: [option] }],
  });
  expect((await new Conversation().step(await models.resolve())).text).toBe('All done.');
  expect(place.read(place.userConfig) + JSON.stringify(await providerOverview(config, context))).not.toContain(KEY);
  expect(service.rejections).toEqual([]);

  const seen: unknown[] = [];
  const other = await listen((request, response) => {
    seen.push(request.headers);
    response.writeHead(401).end();
  });
  await setup.list({ id: 'local', baseUrl: other });
  expect(seen).toEqual([]);
  await config.edit('user', ['providers', 'local', 'base_url'], other);
  await expect(new Conversation().step(await models.resolve())).rejects.toThrow(/No key was sent/);
  expect(JSON.stringify(seen)).not.toContain(KEY);

  await config.edit('user', ['providers', 'local', 'base_url'], service.url);
  await setup.remove('local');
  expect([keys.size, modelStatus(config.current).large]).toEqual([0, undefined]);
});

test('an address that is typed in stays text', async () => {
  const service = await serveStrictly(plainChat);
  const { place, config, context, models } = await openModels({}, { inWindow: true });
  await new ProviderSetup(config, context).save({ baseUrl: `${service.url}/$(touch marker)/\\$(touch marker)` }, 'm');
  expect((await models.endpoint('local')).url.pathname).toContain('$(touch');
  expect(place.exists('marker')).toBe(false);
});

test('the overview notices keys in the environment and runs no key command', async () => {
  const providers = {
    shop: { base_url: 'https://user:secret@models.invalid/v1?key=secret', api_key: '$(touch marker)' },
  };
  const { place, config, context } = await openModels(
    { providers },
    { env: { GOOGLE_API_KEY: 'secret' }, inWindow: true },
  );
  const overview = await providerOverview(config, context);
  expect(Object.fromEntries(overview.providers.map(({ id, key }) => [id, key.source]))).toMatchObject({
    gemini: 'environment',
    openai: 'missing',
    ollama: 'none',
    shop: 'config',
  });
  expect(JSON.stringify(overview)).not.toContain('secret');
  expect(place.exists('marker')).toBe(false);
});

test("choosing a default keeps a model's tuning only for that model, and says when the project overrules it", async () => {
  const providers = { shop: { base_url: ELSEWHERE, models: [{ id: 'm' }] } };
  const models = { large: { provider: 'shop', model: 'm', temperature: 0.5 } };
  const { place, config, context } = await openModels({ providers, models }, { inWindow: true });
  const setup = new ProviderSetup(config, context);
  await setup.select('large', { provider: 'shop', model: 'm', effort: 'low' });
  expect(config.current.models.large).toMatchObject({ effort: 'low', temperature: 0.5 });
  await setup.remember({ provider: 'shop', model: 'n' });
  await setup.select('large', { provider: 'shop', model: 'n' });
  expect(config.current.models.large).toEqual({ provider: 'shop', model: 'n', temperature: 0.5 });
  expect(config.current.providers.shop?.models.map(({ id }) => id)).toEqual(['m', 'n']);

  place.write('crush.json', JSON.stringify({ models }));
  await expect(setup.select('large', { provider: 'shop', model: 'o' })).rejects.toThrow(/another crush.json/);
});

test('choosing a default model changes only which model it is', async () => {
  const { place, config, context } = await openModels({}, { inWindow: true });
  const tuning = '    // measured on our tests\n    "max_tokens": 900,\n    "temperature": 0.2\n';
  const file = (choice: string) => `{ "models": {\n  "small": {\n${choice}${tuning}  }\n} }`;
  place.write(place.userConfig, file('    "provider": "a",\n    "model": "m",\n'));
  const setup = new ProviderSetup(config, context);
  await setup.select('small', { provider: 'b', model: 'n' });
  expect(place.read(place.userConfig)).toBe(file('    "provider": "b",\n    "model": "n",\n'));
  await setup.select('small', undefined);
  expect(place.read(place.userConfig)).toBe(file(''));
});
