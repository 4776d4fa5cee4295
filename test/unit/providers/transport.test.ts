import { json, text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { exchange } from '#electron/engine/providers/exchange.ts';
import {
  Conversation,
  eventStream,
  failureOf,
  GREETING,
  listen,
  listenForChat,
  modelOf,
  openModels,
} from './support.ts';

const KEY = 'a-very-secret-key';
const JSON_TYPE = { 'content-type': 'application/json' };
const named = (...events) => events.map((event) => `event: ${event.type}\n${eventStream(event)}`).join('');
const CLIENTS = [
  {
    type: 'openai-compat',
    path: '/chat/completions',
    load: () => import('#electron/engine/providers/chat/protocol.ts'),
    greeting: `${GREETING}data: [DONE]\n\n`,
  },
  {
    type: 'openai',
    path: '/responses',
    load: () => import('#electron/engine/providers/responses/protocol.ts'),
    greeting: named({ type: 'response.output_text.delta', delta: 'Hello' }, { type: 'response.completed' }),
  },
  {
    type: 'anthropic',
    path: '/messages',
    load: () => import('#electron/engine/providers/anthropic/protocol.ts'),
    greeting: named(
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: 'Hello' } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
      { type: 'message_stop' },
    ),
  },
];

describe.each(CLIENTS)('$type', ({ type, path, greeting, load }) => {
  const provider = { type, models: [{ id: 'gpt-6' }] };
  const at = async (listener, more = {}) => {
    const base_url = await listen((request, response) =>
      request.method === 'GET' ? response.end('{}') : listener(request, response),
    );
    return modelOf({ ...provider, base_url, api_key: KEY, ...more });
  };

  test.each([
    [
      401,
      { error: { message: `Incorrect API key provided: ${KEY}` } },
      'auth',
      /did not accept the API key.*api_key in crush.json/,
    ],
    [400, [{ error: { code: 400, message: 'API key not valid.' } }], 'auth', /API key not valid/],
    [403, { error: { message: 'Region not supported' } }, 'auth', /Region not supported/],
    [402, { error: { message: 'Pay up' } }, 'rejected', /Add credit/],
    [429, { error: { code: 'insufficient_quota', message: 'Over quota' } }, 'rejected', /Add credit/],
    [429, { error: { message: 'Slow down' } }, 'transient', /limiting requests: Slow down/],
    [529, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }, 'transient', /Overloaded/],
    [502, '<html><body>Bad gateway</body></html>', 'transient', /\(HTTP 502\)\.$/],
    [404, { error: 'model "m" not found' }, 'rejected', /not found.*base URL/],
    [307, '', 'rejected', /moved/],
    [400, { error: { message: 'm does not support tools' } }, 'rejected', /cannot call tools/],
    [400, { error: { message: 'Provider returned error', metadata: { raw: 'bad effort' } } }, 'rejected', /bad effort/],
    [500, { error: { type: 'exceed_context_size_error', message: 'Too big' } }, 'overflow', /too long/],
    [400, [{ error: { message: 'The input token count (9) exceeds the maximum' } }], 'overflow', /too long/],
    [429, { error: { message: 'Request too large for gpt-6 on tokens per min (TPM)' } }, 'overflow', /too long/],
    [
      429,
      [{ error: { details: [{ quotaId: 'RequestsPerDayPerModel' }, { retryDelay: '9s' }] } }],
      'rejected',
      /Today's quota/,
    ],
    [500, { error: { message: 'Context size has been exceeded.' } }, 'transient', /Context size/],
    [503, { error: { message: 'Loading model' } }, 'loading', /is loading the model/],
    [400, { error: { code: 'tool_use_failed', message: 'Failed to call a function.' } }, 'transient', /could not read/],
    [422, { message: { detail: [{ loc: ['body', 'top_k'], input: 'my chat' }] } }, 'rejected', /"top_k"\]\}/],
    [413, '', 'overflow', /too long/],
    [200, { error: { code: 402, message: 'No funds' } }, 'rejected', /Add credit/],
  ])('HTTP %i with %j is %s', async (status, body, kind, message) => {
    let requests = 0;
    const model = await at((_, response) => {
      requests++;
      response
        .writeHead(status, { ...JSON_TYPE, location: '/elsewhere' })
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    });
    const error = await failureOf(model);
    expect(error).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(error.message).not.toContain(KEY);
    expect(requests).toBe(1);
  });

  test.each([
    [{ 'retry-after': '90' }, 90_000],
    [{ 'retry-after': '9', 'retry-after-ms': '250' }, 250],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
    [{}, undefined],
  ])('passes on the wait of %j', async (headers, wait) => {
    const model = await at((_, response) => response.writeHead(429, headers).end());
    expect((await failureOf(model)).retryAfterMs).toBe(wait);
  });

  test.each([
    [
      'a reset',
      (response) => response.write(eventStream({ choices: [] }), () => response.destroy()),
      'transient',
      /broke off/,
    ],
    ['a garbled event', (response) => response.end('event: message_start\ndata: {"choi\n\n'), 'transient', /not JSON/],
    [
      'an error event',
      (response) => response.end('event: error\n' + eventStream({ error: { code: 502, message: 'Upstream died' } })),
      'transient',
      /Upstream died/,
    ],
    [
      'a web page',
      (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
      'rejected',
      /\/v1/,
    ],
  ])('%s under HTTP 200 is an error', async (_, answer, kind, message) => {
    expect(await failureOf(await at((_request, response) => answer(response)))).toMatchObject({
      kind,
      message: expect.stringMatching(message),
    });
  });

  test('keeps one connection, and takes a new one when the server has dropped it', async () => {
    const sockets = new Set();
    let requests = 0;
    const model = await at((request, response) => {
      // The first request may find the connection still busy with the question about the model.
      if (++requests > 1) sockets.add(request.socket);
      if (requests === 5) request.socket.destroy();
      else response.end(greeting);
    });
    for (let step = 0; step < 5; step++) {
      expect((await new Conversation().step(model)).text).toBe('Hello');
      await setImmediate();
    }
    expect([requests, sockets.size]).toEqual([6, 2]);
  });

  test.each(['before the headers', 'within the stream'])('gives up on silence %s', async (when) => {
    const base_url = await listenForChat(
      (_, response) => when === 'within the stream' && response.write(': hello\n\n'),
    );
    const { models } = await openModels({ providers: { shop: { ...provider, base_url } } });
    const limits = { signal: new AbortController().signal, idleMs: 100 };
    const endpoint = await models.endpoint('shop');
    const { protocol } = await load();
    const send = protocol.sender({ model: 'gpt-6', stream: true } as never);
    const target = { endpoint } as never;
    await expect(
      exchange(endpoint, send, (reply) => protocol.read(reply, () => {}, target), limits),
    ).rejects.toMatchObject({
      kind: 'transient',
      message: expect.stringContaining('sent nothing'),
    });
  });

  test('a key with a line break in it is named as the fault', async () => {
    const error = await failureOf(await at((_, response) => response.end(greeting), { api_key: 'two\nlines' }));
    expect(error).toMatchObject({ kind: 'config', message: expect.stringContaining('line break') });
  });

  test.each(['http://', ''])('goes through a proxy written as %shost, but never to this machine', async (scheme) => {
    const proxied: unknown[] = [];
    const proxy = await listen((request, response) => {
      if (request.method === 'POST') proxied.push(request.url);
      response.end(greeting);
    });
    const HTTP_PROXY = proxy.replace('http://', scheme);
    const direct = await listen((_, response) => response.end(greeting));
    for (const base_url of ['http://models.invalid/v1', direct])
      await new Conversation().step(await modelOf({ ...provider, base_url }, { env: { HTTP_PROXY } }));
    expect(proxied).toEqual([`http://models.invalid/v1${path}`]);
  });

  test('a proxy that wants a login is named as the fault', async () => {
    const HTTP_PROXY = await listen((_, response) => response.writeHead(407).end('<html></html>'));
    const model = await modelOf({ ...provider, base_url: 'http://models.invalid/v1' }, { env: { HTTP_PROXY } });
    expect(await failureOf(model)).toMatchObject({
      kind: 'rejected',
      message: expect.stringMatching(/proxy wants a user name/),
    });
  });

  test('tools in extra_body are added to our own, under one key', async () => {
    let body = '';
    const extra_body = { tools: [{ type: 'web_search' }] };
    await new Conversation().step(
      await at(
        async (request, response) => {
          body = await text(request);
          response.end(greeting);
        },
        { extra_body },
      ),
    );
    expect(body.match(/"tools":/g)).toHaveLength(1);
    expect(JSON.stringify(JSON.parse(body).tools)).toMatch(/"view".*"web_search"/);
  });

  test('a proxy of another kind is refused, not gone round, and does not keep a local model from working', async () => {
    const base_url = await listen((_, response) => response.end(greeting));
    const HTTP_PROXY = base_url.replace('http', 'socks4');
    expect(
      (await new Conversation().step(await modelOf({ ...provider, base_url }, { env: { HTTP_PROXY } }))).text,
    ).toBe('Hello');
    const model = await modelOf({ ...provider, base_url: 'http://models.invalid/v1' }, { env: { HTTP_PROXY } });
    expect(await failureOf(model)).toMatchObject({ kind: 'config', message: expect.stringContaining('HTTP_PROXY') });
  });

  test('https:// for a plain server is named as the fault', async () => {
    const origin = await listen((_, response) => response.end(greeting));
    const error = await failureOf(await modelOf({ ...provider, base_url: origin.replace('http', 'https') }));
    expect(error).toMatchObject({ kind: 'rejected', message: expect.stringContaining('does not speak HTTPS') });
  });

  test.each([KEY, undefined])(
    'sends the key %s, the headers and the query, and nothing from the variables of the SDKs',
    async (api_key) => {
      for (const name of ['API_KEY', 'ADMIN_KEY', 'AUTH_TOKEN', 'ORG_ID', 'PROJECT_ID', 'BASE_URL', 'CUSTOM_HEADERS'])
        for (const maker of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${maker}_${name}`, 'x-a: leak');
      onTestFinished(() => void vi.unstubAllEnvs());
      let seen;
      const origin = await listenForChat(({ url, headers }, response) => {
        seen = { url, headers };
        response.end(greeting);
      });
      const extra_headers = { 'X-Team': 'blue' };
      await new Conversation().step(
        await modelOf({ ...provider, base_url: `${origin}/v1?version=1`, api_key, extra_headers }),
      );
      expect(seen).toMatchObject({ url: `/v1${path}?version=1`, headers: { 'x-team': 'blue', ...JSON_TYPE } });
      expect(seen.headers.authorization).toBe(api_key && `Bearer ${KEY}`);
      expect(JSON.stringify(seen)).not.toContain('leak');
    },
  );
});

test.each([
  ['LM Studio', 'The number of tokens to keep from the initial prompt is greater than the context length.'],
  ['LM Studio, older', 'However, the model is loaded with context length of only 4096 tokens, which is not enough.'],
  ['llama.cpp', 'request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it'],
  ['Ollama', 'prompt too long; exceeded max context length by 312 tokens'],
  ['vLLM', 'The decoder prompt (length 9000) is longer than the maximum model length of 8192.'],
  ['Groq', 'Please reduce the length of the messages or completion.'],
  ['Kimi', 'Your request exceeded model token limit: 8192'],
  ['MiniMax', 'invalid params, context window exceeds limit'],
  ['Together', "The input (9000 tokens) is longer than the model's context length (8192 tokens)."],
])('the overflow error of %s is known as one', async (_, error) => {
  const base_url = await listen((_request, response) =>
    response.writeHead(400, JSON_TYPE).end(JSON.stringify({ error })),
  );
  expect((await failureOf(await modelOf({ base_url }))).kind).toBe('overflow');
});

test('passes on the wait that Gemini asks for in the body', async () => {
  const body = [
    { error: { code: 429, message: 'You exceeded your current quota.', details: [{ retryDelay: '47s' }] } },
  ];
  const base_url = await listen((_, response) => response.writeHead(429, JSON_TYPE).end(JSON.stringify(body, null, 2)));
  expect(await failureOf(await modelOf({ base_url }))).toMatchObject({ kind: 'transient', retryAfterMs: 47_000 });
});

test.each([
  ['Please try again in 1.5s.', 1500],
  ['Please try again in 250ms. Visit the docs.', 250],
  ['Please try again in 1m30.5s', 90_500],
  ['Please retry after 20 seconds.', 20_000],
  ['Try again in 2 minutes', 120_000],
  ['Try again later.', undefined],
])('passes on the wait in "%s", also from within a stream', async (message, wait) => {
  const failed = { type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message } } };
  const base_url = await listenForChat((_, response) => response.end(named(failed)));
  const error = await failureOf(await modelOf({ type: 'openai', base_url, models: [{ id: 'gpt-6' }] }));
  expect([error.kind, error.retryAfterMs]).toEqual(['transient', wait]);
});

test.each([
  ['/api/ps', (context_length) => ({ models: [{ model: 'm:latest', context_length }] }), /OLLAMA_CONTEXT_LENGTH/],
  ['/v1/models', (n_ctx) => ({ data: [{ id: 'any', owned_by: 'llamacpp', meta: { n_ctx } }] }), /--ctx-size/],
  ['/api/v0/models', (size) => ({ data: [{ id: 'm', state: 'loaded', loaded_context_length: size }] }), /LM Studio/],
])(
  'the window that a local server gives at %s is obeyed, and a small one is told of once',
  async (path, answer, advice) => {
    let window = 0;
    const origin = await listen(({ url, method }, response) => {
      if (method === 'POST') response.end(GREETING);
      else response.writeHead(url === path ? 200 : 404).end(JSON.stringify(answer(window)));
    });
    const model = await modelOf({ base_url: `${origin}/v1`, models: [{ id: 'm', context_window: 64_000 }] });
    const step = async () => [(await new Conversation().step(model)).warning, model.contextWindow];
    expect(model.contextWindow).toBe(64_000);
    window = 4096;
    const [warning, tokens] = await step();
    expect([warning, warning, tokens]).toEqual([
      expect.stringContaining('4,096 tokens'),
      expect.stringMatching(advice),
      4096,
    ]);
    expect(await step()).toEqual([undefined, 4096]);
    window = 32_768;
    expect(await step()).toEqual([undefined, 32_768]);
    window = 128_000;
    expect(await step()).toEqual([undefined, 64_000]);
  },
);

test('a server that was down at first is still asked, and a template that drops the tools is told of once', async () => {
  let isUp = false;
  const asked: unknown[] = [];
  const base_url = await listen(({ url, method }, response) => {
    if (!isUp) return response.destroy();
    if (method === 'POST') return response.end(GREETING);
    asked.push(url);
    return response.end(JSON.stringify(url === '/props' ? { chat_template_caps: { supports_tools: false } } : {}));
  });
  const model = await modelOf({ base_url });
  isUp = true;
  expect((await new Conversation().step(model)).warning).toContain('no place for tools');
  asked.length = 0;
  expect([(await new Conversation().step(model)).warning, asked]).toEqual([undefined, ['/props']]);
});

describe('the end of a stream', () => {
  const replyTo = async (body: string) =>
    modelOf({ base_url: await listenForChat((_, response) => response.end(body)) });
  const hello = eventStream({ choices: [{ delta: { content: 'Hello' } }] });

  test('with no finish reason is whole only after [DONE]', async () => {
    expect(await new Conversation().step(await replyTo(`${hello}data: [DONE]\n\n`))).toMatchObject({
      text: 'Hello',
      finish: 'complete',
    });
    expect((await failureOf(await replyTo(hello))).message).toContain('broke off');
  });

  test("with Z.ai's finish reason for an overflow is one", async () => {
    const ending = eventStream({ choices: [{ finish_reason: 'model_context_window_exceeded' }] });
    expect((await failureOf(await replyTo(ending))).kind).toBe('overflow');
  });
});

test('takes a whole reply from a server that does not stream', async () => {
  const message = { content: 'Hi', tool_calls: [{ id: 'a', function: { name: 'ls', arguments: '{}' } }] };
  const model = await modelOf({
    base_url: await listen((_, response) =>
      response.writeHead(200, JSON_TYPE).end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] })),
    ),
  });
  expect(await new Conversation().step(model)).toMatchObject({ text: 'Hi', calls: [{ name: 'ls' }] });
});

test('sends the configured headers and fields', async () => {
  const env = { TEAM: 'blue' };
  let seen;
  const origin = await listenForChat(async (request, response) => {
    seen = { url: request.url, headers: request.headers, body: await json(request) };
    response.end(GREETING);
  });
  const provider = {
    type: 'openai',
    base_url: ` ${origin}/v1/chat/completions/?api-version=1`,
    extra_headers: { 'X-Team': '$TEAM', 'X-Unset': 'Bearer $UNSET' },
    extra_body: { top_k: 5, stream_options: null },
    system_prompt_prefix: 'First this.',
  };
  await new Conversation().step(await modelOf(provider, { env }));
  expect(seen).toMatchObject({
    url: '/v1/chat/completions?api-version=1',
    headers: { 'x-team': 'blue' },
    body: { top_k: 5 },
  });
  expect(seen.body).not.toHaveProperty('stream_options');
  expect(seen.headers).not.toHaveProperty('x-unset');
  expect(seen.body.messages[0].content).toBe('First this.\n\nBe brief.');
});
