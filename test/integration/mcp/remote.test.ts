import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { maskKnownSecrets } from '#electron/base/known-secrets.ts';
import { CRUSH_PORTS, listenForCode } from '#electron/engine/mcp/callback.ts';
import { startMcp } from '#test/support/mcp.ts';
import { startProtectedServer } from '#test/support/oauth-server.ts';
import { startSite } from '#test/support/site.ts';

async function protectedSetup(entry = {}) {
  const server = await startProtectedServer();
  onTestFinished(() => server.close().then(() => {}));
  const stored = new Map<string, string>();
  const capabilities = {
    showsProject: true,
    openUrl: vi.fn((url: string) => fetch(url).then(() => {})),
    secrets: {
      get: async (name: string) => stored.get(name),
      set: async (name: string, value: string) => void stored.set(name, value),
      delete: async (name: string) => void stored.delete(name),
      isProtected: async () => true,
    },
  };
  const mcp = await startMcp({ work: { url: server.url, ...entry } }, { capabilities });
  await mcp.ready();
  const whoami = async () => (await mcp.call('mcp_work_whoami')).content;
  return { server, stored, capabilities, mcp, whoami, signIn: () => mcp.servers.get('work').signIn() };
}

describe('OAuth', () => {
  test('signs in only when asked, remembers it, and signs out', async () => {
    const { server, stored, capabilities, mcp, whoami, signIn } = await protectedSetup({
      headers: { 'X-Team': 'blue' },
    });
    expect(mcp.stateOf('work')).toMatchObject({ state: 'failed', signIn: 'needed' });
    expect(capabilities.openUrl).not.toHaveBeenCalled();
    expect(server.issuer.requests).toEqual([]);

    await signIn();
    expect(await whoami()).toBe('allowed to read');
    expect(server.site.requests.at(-1)?.headers['x-team']).toBe('blue');
    expect(server.issuer.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);

    const again = await startMcp({ renamed: { url: server.url } }, { capabilities });
    await again.ready();
    expect(again.stateOf('renamed')).toMatchObject({ state: 'connected', signIn: 'done' });
    expect(capabilities.openUrl).toHaveBeenCalledOnce();

    await mcp.servers.get('work').signOut();
    expect([stored.size, mcp.stateOf('work').signIn, mcp.names()]).toEqual([0, 'needed', []]);
  });

  test('each token is known to be a secret', async () => {
    const { stored, signIn } = await protectedSetup();
    await signIn();
    const { tokens } = JSON.parse([...stored.values()][0]);
    expect(maskKnownSecrets(`${tokens.access_token} ${tokens.refresh_token}`)).toBe('[secret] [secret]');
  });

  test('a token never follows an entry to another URL', async () => {
    const { server, mcp, signIn } = await protectedSetup();
    await signIn();
    mcp.reconfigure({ work: { url: `${server.url}/other` } });
    await mcp.ready();
    const sent = server.site.requests.filter(({ url }) => url === '/mcp/other');
    expect(sent.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('calls share one refresh, and a revoked grant or a wider scope asks for a sign-in', async () => {
    const { server, stored, capabilities, mcp, whoami, signIn } = await protectedSetup();
    await signIn();
    server.accessTokens.clear();
    expect(await Promise.all([whoami(), whoami(), whoami()])).toEqual(Array(3).fill('allowed to read'));
    expect(server.refreshes).toBe(1);

    server.scope = 'write';
    await expect(whoami()).rejects.toThrow('needs you to sign in');
    await signIn();
    expect(await whoami()).toBe('allowed to write');

    server.accessTokens.clear();
    server.refreshTokens.clear();
    await expect(whoami()).rejects.toThrow('needs you to sign in');
    expect([stored.size, mcp.stateOf('work').signIn]).toEqual([0, 'needed']);
    expect(capabilities.openUrl).toHaveBeenCalledTimes(2);
  });

  test('the callback ignores another state, reports a refusal, and closes on a cancel', async () => {
    const { capabilities, stored, mcp, signIn } = await protectedSetup();
    let callback = '';
    capabilities.openUrl.mockImplementationOnce(async (url) => {
      const query = new URL(url).searchParams;
      callback = query.get('redirect_uri')!;
      expect((await fetch(`${callback}?code=stale&state=other`)).status).toBe(400);
      await fetch(`${callback}?error=access_denied&state=${query.get('state')}`);
    });
    await expect(signIn()).rejects.toThrow('refused: access_denied');

    capabilities.openUrl.mockImplementationOnce(async (url) => {
      callback = new URL(url).searchParams.get('redirect_uri')!;
      expect(mcp.stateOf('work').signIn).toBe('waiting');
      mcp.servers.get('work').cancelSignIn();
    });
    await signIn();
    await expect(fetch(callback)).rejects.toThrow('fetch failed');
    expect([stored.size, mcp.stateOf('work').signIn]).toEqual([0, 'needed']);
  });

  test('only a web page is opened', async () => {
    const { server, capabilities, mcp, signIn } = await protectedSetup();
    server.metadata = { authorization_endpoint: `file://${mcp.place.root}/page` };
    await expect(signIn()).rejects.toThrow('needs https');
    expect(capabilities.openUrl).not.toHaveBeenCalled();
  });

  test.for(['127.0.0.1', 'localhost'])('a client that is registered for %s is used as it is', async (host) => {
    const spare = await startSite(() => {});
    await spare.close();
    const { server, whoami, signIn } = await protectedSetup({
      oauth_client_id: 'mine',
      oauth_callback_port: spare.port,
    });
    server.clients.set('mine', [`http://${host}:${spare.port}/callback`]);
    await signIn();
    expect([await whoami(), server.clients.size]).toEqual(['allowed to read', 1]);
  });

  test("with no port set, a client that is registered for Crush gets one of Crush's ports that is free", async () => {
    const taken = new AbortController();
    onTestFinished(() => taken.abort());
    await listenForCode(CRUSH_PORTS, taken.signal);
    const { server, whoami, signIn } = await protectedSetup({ oauth_client_id: 'mine' });
    server.clients.set(
      'mine',
      Array.from({ length: 10 }, (_, index) => `http://localhost:${40_704 + index}/callback`),
    );
    await signIn();
    expect(await whoami()).toBe('allowed to read');
  });

  test('without a window, the warning says so, and a header does instead', async () => {
    const { server } = await protectedSetup();
    server.accessTokens.set('xterm-256color', 'read');
    const mcp = await startMcp({
      bare: { url: server.url },
      stream: { type: 'sse', url: server.url },
      right: { url: server.url, headers: { Authorization: 'Bearer $TERM' } },
      wrong: { url: server.url, headers: { Authorization: 'Bearer other' } },
    });
    await mcp.ready();
    expect(mcp.names()).toEqual(['mcp_right_whoami']);
    expect(mcp.context.warnings.toSorted()).toEqual([
      expect.stringMatching(/"bare".*Sign-in needs the window/),
      expect.stringMatching(/"stream".*Sign-in needs the window/),
      expect.stringMatching(/"wrong".*refused the Authorization header/),
    ]);
  });
});

test('a call that meets a forgotten session is sent again, and one that is refused or too large is not', async () => {
  let session = 0;
  let calls = 0;
  let isBusy = false;
  let padding = '';
  const site = await startSite(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = (await json(request)) as { id?: number; method: string; params: object };
    if (method === 'initialize') response.setHeader('mcp-session-id', String(++session));
    else if (request.headers['mcp-session-id'] !== String(session)) return response.writeHead(404).end();
    if (isBusy) return response.writeHead(429).end('Slow down');
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call') calls++;
    const greeting = { ...params, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } };
    const result = { ...greeting, padding, tools: [{ name: 'count' }], structuredContent: { calls } };
    return response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  onTestFinished(site.close);
  const mcp = await startMcp({ web: { url: site.url } });
  await mcp.ready();
  session++;
  expect((await mcp.call('mcp_web_count')).content).toBe('{"calls":1}');

  isBusy = true;
  await expect(mcp.call('mcp_web_count')).rejects.toThrow('HTTP 429: Slow down');
  await expect(mcp.call('mcp_web_count')).rejects.toThrow('HTTP 429: Slow down');
  [isBusy, padding] = [false, 'x'.repeat(33e6)];
  await expect(mcp.call('mcp_web_count')).rejects.toThrow('over 32 MB');
  expect([session, calls]).toEqual([3, 2]);
});

test('an address that is not an MCP server fails with a plain reason', async () => {
  const site = await startSite((request, response) => {
    if (request.url === '/page') response.setHeader('content-type', 'text/html').end('<p>Hello');
    else if (request.url === '/missing') response.writeHead(404).end('<html>Not found</html>');
  });
  onTestFinished(site.close);
  const mcp = await startMcp({
    a: { url: `${site.url}/missing` },
    b: { url: `${site.url}/page` },
    c: { type: 'sse', url: `${site.url}/silent`, timeout: 0.5 },
    d: { url: `127.0.0.1:${site.port}` },
    e: { url: site.url, headers: { 'X-Key': 'sec\nret' } },
  });
  await mcp.ready();
  expect(mcp.servers.status().map(({ error }) => error)).toEqual([
    'It answered HTTP 404.',
    'It answered with something other than MCP: Unexpected content type: text/html',
    'It timed out after 0.5 seconds.',
    'Its "url" must start with http:// or https://.',
    'The header "X-Key" holds a character that HTTP cannot carry.',
  ]);
});
