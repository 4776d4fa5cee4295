// Presets are only resolved here, never called.
import { expect, test } from 'vitest';
import { catalogModels, catalogService, publishedFacts } from '#electron/engine/providers/model-catalog.ts';
import { modelStatus, providerOverview } from '#electron/engine/providers/overview.ts';
import { PRESETS } from '#electron/engine/providers/presets.ts';
import { routeOf } from '#electron/engine/providers/route.ts';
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
  ['minimax', { base_url: 'https://api.minimax.io/v1' }, 'm', 'chat'],
])('%s with %j and %s speaks %s', async (id, provider, model, name) => {
  const { models } = await openModels({ providers: { [id]: provider } });
  expect(routeOf(await models.endpoint(id), { id: model }).protocol).toBe(name);
});

test.each([
  ['azure', 'gpt-6-sol', 'responses https://shop.openai.azure.com/openai/v1 gpt-6-sol'],
  ['azure', 'my-deployment', 'chat https://shop.openai.azure.com/openai/v1 my-deployment'],
  ['azure', 'claude-opus-5-6', 'anthropic https://shop.openai.azure.com/anthropic/v1 claude-opus-5-6'],
  [
    'bedrock',
    'us.anthropic.claude-haiku-4-5-20251001-v1:0',
    'anthropic https://bedrock-mantle.us-west-2.api.aws/anthropic/v1 anthropic.claude-haiku-4-5',
  ],
  ['bedrock', 'openai.gpt-5.4', 'responses https://bedrock-mantle.us-west-2.api.aws/openai/v1 openai.gpt-5.4'],
  [
    'bedrock-europe',
    'eu.anthropic.claude-opus-5',
    'anthropic https://bedrock-mantle.eu-west-1.api.aws/anthropic/v1 anthropic.claude-opus-5',
  ],
  ['vercel', 'anthropic/claude-sonnet-5.6', 'anthropic https://ai-gateway.vercel.sh/v1 anthropic/claude-sonnet-5.6'],
  ['vercel', 'zai/glm-5.4', 'chat https://ai-gateway.vercel.sh/v1 zai/glm-5.4'],
  ['minimax', 'MiniMax-M4', 'anthropic https://api.minimax.io/anthropic/v1 MiniMax-M4'],
  ['opencode-zen', 'claude-opus-5-6', 'anthropic https://opencode.ai/inference/anthropic/v1 claude-opus-5-6'],
  ['zhipu-coding', 'glm-5.4', 'chat https://open.bigmodel.cn/api/coding/paas/v4 glm-5.4'],
])('%s, of which Crush saved only the key, serves %s', async (id, model, expected) => {
  const env = {
    AZURE_OPENAI_API_ENDPOINT: 'https://shop.openai.azure.com/openai/deployments/x?api-version=1',
    AWS_REGION: 'us-west-2',
  };
  const { models } = await openModels({ providers: { [id]: { api_key: 'k' } } }, { env });
  const endpoint = await models.endpoint(id);
  const route = routeOf(endpoint, publishedFacts(endpoint.preset, model));
  expect(`${route.protocol} ${route.endpoint.url.href} ${route.model}`).toBe(expected);
});

test('each preset finds its key, and agrees with the catalog on its host and its default model', async () => {
  const env = Object.fromEntries(PRESETS.flatMap(({ keyVariables }) => keyVariables.map((name) => [name, name])));
  const { models } = await openModels({}, { env });
  for (const preset of PRESETS.filter(({ baseUrl }) => baseUrl)) {
    const { key, url } = await models.endpoint(preset.id);
    expect([key?.value, url.href]).toEqual([preset.keyVariables[0], preset.baseUrl]);
    const service = catalogService(preset.catalogId ?? preset.id);
    if (!service) continue;
    expect(catalogModels(preset).map(({ id }) => id)).toContain(preset.defaultModel);
    // The catalog has the address of Bedrock's other API.
    if (preset.type !== 'bedrock') expect(service.addresses.join()).toContain(url.origin);
  }
});

test('with no models.large, the first provider that can be used is', async () => {
  const models = [{ id: 'm' }];
  const providers = {
    vertexai: { type: 'google-vertex', models },
    off: { base_url: ELSEWHERE, disable: true, models },
    keyless: { base_url: ELSEWHERE, api_key: '$UNSET', models },
    groq: { api_key: '$(echo k)' },
  };
  expect((await (await openModels({ providers })).models.resolve()).choice).toEqual({
    provider: 'groq',
    model: 'openai/gpt-oss-120b',
  });
});

test('a key in the environment is enough on the command line, unless it is a token for other ends too', async () => {
  const resolve = async (env, inWindow = false) => (await openModels({}, { env, inWindow })).models.resolve();
  expect((await resolve({ XAI_API_KEY: 'k' })).choice.provider).toBe('xai');
  await expect(resolve({ HF_TOKEN: 'k' })).rejects.toThrow('No model is set up');
  await expect(resolve({ XAI_API_KEY: 'k' }, true)).rejects.toThrow('No model is set up');
});

test.each([
  [{ can_reason: false }, undefined],
  [{ reasoning_levels: ['low', 'high'], default_reasoning_effort: 'high' }, 'high'],
  [{}, 'medium'],
])('a model with %j that is set to medium effort is sent %s', async (entry, sent) => {
  const service = await serveStrictly(plainChat);
  const { models } = await openModels({ providers: { shop: service.provider(entry) } });
  await new Conversation().step(await models.resolve({ provider: 'shop', model: 'plain', effort: 'medium' }));
  expect(service.requests[0].reasoning_effort).toBe(sent);
});

test.each([
  [{}, /No model is set up.*--model/],
  [large('nowhere'), /no provider "nowhere".*anthropic/],
  [large('constructor'), /no provider "constructor"/],
  [large('anthropic'), /needs an API key.*set ANTHROPIC_API_KEY/],
  [
    { ...large('shop'), providers: { shop: { type: 'google-vertex' } } },
    /type "google-vertex", which Lathe does not support/,
  ],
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

test("the catalog gives a known service's price, by the prompt's length, and only the rest for a reseller", async () => {
  const { models } = await openModels({ providers: { shop: { base_url: ELSEWHERE }, openai: { api_key: 'k' } } });
  const usage = { input: 1e5, output: 1e4, cacheRead: 1e5, cacheWrite: 0 };
  const own = await models.resolve({ provider: 'openai', model: 'gpt-6-sol' });
  expect(own.costOf(usage)).toBeCloseTo(0.2 + 0.1 + 0.02, 10);
  expect(own.costOf({ ...usage, input: 2e5 })).toBeCloseTo(0.8 + 0.15 + 0.04, 10);
  const resold = await models.resolve({ provider: 'shop', model: 'openai/GPT-6-sol' });
  expect([resold.costOf(usage), resold.contextWindow, resold.takesImages]).toEqual([undefined, 272_000, true]);
  const unknown = await models.resolve({ provider: 'openai', model: 'unheard-of' });
  expect([unknown.costOf(usage), unknown.contextWindow]).toEqual([undefined, undefined]);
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

  expect(await modelStatus(config, context)).toMatchObject({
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
  await expect(setup.list({ id: 'local', baseUrl: other })).rejects.toThrow(/does not follow/);
  expect(seen).toEqual([]);
  await config.edit('user', ['providers', 'local', 'base_url'], other);
  await expect(new Conversation().step(await models.resolve())).rejects.toThrow(/No key was sent/);
  expect(JSON.stringify(seen)).not.toContain(KEY);

  await config.edit('user', ['providers', 'local', 'base_url'], service.url);
  await setup.remove('local');
  expect([keys.size, (await modelStatus(config, context)).large]).toEqual([0, undefined]);
});

test('a provider can be edited, and its key stays with its host', async () => {
  const [first, second] = await Promise.all([serveStrictly(plainChat), serveStrictly(plainChat)]);
  const { place, config, context, models, keys } = await openModels({}, { inWindow: true, env: { SHOP_KEY: KEY } });
  const setup = new ProviderSetup(config, context);
  const saved = () => JSON.parse(place.read(place.userConfig)).providers.local;
  await setup.save({ baseUrl: `${first.url}/typo`, key: KEY }, 'plain');
  await setup.save({ id: 'local', baseUrl: first.url }, 'plain');
  expect([keys.size, (await new Conversation().step(await models.resolve())).text]).toEqual([1, 'All done.']);

  await expect(setup.test({ id: 'local', key: '$UNSET' }, 'plain')).rejects.toThrow(/UNSET is not set/);
  await expect(setup.test({ id: 'local', key: '$(touch marker)' }, 'plain')).rejects.toThrow(/goes in crush.json/);
  await setup.save({ id: 'local', key: '$SHOP_KEY' }, 'plain');
  expect([keys.size, saved().api_key, (await models.endpoint('local')).key?.value]).toEqual([0, '$SHOP_KEY', KEY]);

  await expect(setup.save({ id: 'local', baseUrl: second.url }, 'plain')).rejects.toThrow(/does not follow/);
  await setup.save({ id: 'local', baseUrl: second.url, type: 'openai', key: KEY }, 'plain');
  expect(saved()).toMatchObject({ base_url: second.url, type: 'openai', models: [{ id: 'plain' }] });
  expect(saved()).not.toHaveProperty('api_key');
  await new Conversation().step(await models.resolve());
  expect(second.requests).toHaveLength(1);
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
