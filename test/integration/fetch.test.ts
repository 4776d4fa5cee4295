import dns from 'node:dns';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal, type RunContext } from '#electron/engine/agent/tool.ts';
import { createFetchTool } from '#electron/engine/tools/fetch.ts';
import { startSite } from '#test/support/site.ts';
import { callTool, projectContext, scratch } from '#test/support/unit.ts';

async function site(handle: Parameters<typeof startSite>[0]) {
  const started = await startSite(handle);
  onTestFinished(started.close);
  return started;
}

const serving = (type: string, body: string | Buffer, headers = {}) =>
  site((_, response) => response.writeHead(200, { 'content-type': type, ...headers }).end(body));

function get(input: object, run: Partial<RunContext> = {}, variables = {}) {
  const place = scratch();
  Object.assign(place.env, variables);
  return callTool(createFetchTool(projectContext(place)), input, { root: place.root, ...run });
}

describe('content', () => {
  const html = `<!doctype html><title>Shop</title><style>p { color: red }</style><script>hidden()</script>
    <h1>Fish &amp; chips</h1><p>See <a href="../menu">the <b>menu_list</b></a>.</p><pre><code>a\n  b</code></pre>
    <table><tr><th>Dish</th><th>Price</th></tr><tr><td>Cod</td><td>9</td></tr></table>`;

  test('is raw by default, or text or Markdown', async () => {
    const { url: origin } = await serving('text/html', html);
    const url = `${origin}/a/b`;
    expect(await get({ url })).toMatchObject({ content: html, effects: [{ kind: 'fetch', url }] });
    expect((await get({ url, format: 'html' })).content).toBe(html);
    expect((await get({ url, format: 'text' })).content).toBe(
      'Shop\n\nFish & chips\n\nSee the menu_list.\n\na\n  b\n\nDish\tPrice\nCod\t9',
    );
    const { content } = await get({ url, format: 'markdown' });
    expect(content).toContain(
      `Shop\n\n# Fish & chips\n\nSee [the **menu_list**](${origin}/menu).\n\n\`\`\`\na\n  b\n\`\`\``,
    );
    expect(content).toMatch(/\| Cod +\| 9 +\|/);
  });

  test("has links that follow the page's base", async () => {
    const { url } = await serving('text/html', '<head><base href="/v2/"></head><a href="menu">Menu</a>');
    expect((await get({ url, format: 'markdown' })).content).toBe(`[Menu](${url}/v2/menu)`);
  });

  test('that is not HTML is left as it is', async () => {
    const { url } = await serving('application/json', '{"a": "<b>"}');
    expect((await get({ url, format: 'markdown' })).content).toBe('{"a": "<b>"}');
  });

  test.each([
    ['text/plain; charset="ISO-8859-1"', Buffer.from('crème \x80', 'latin1'), 'crème €'],
    ['text/plain;charset=Shift_JIS', Buffer.from([0x93, 0xfa]), '日'],
    ['text/html', Buffer.from('<meta charset=latin1>è', 'latin1'), '<meta charset=latin1>è'],
    ['text/html; charset=utf-8', Buffer.from('<meta charset=latin1>è'), '<meta charset=latin1>è'],
    ['text/plain; charset=utf-16le', Buffer.from('\uFEFFcrème', 'utf16le'), 'crème'],
    ['text/csv', Buffer.from('\uFEFFcrème', 'utf16le'), 'crème'],
    ['', Buffer.from('\uFEFFcrème'), 'crème'],
  ])('is decoded as declared in %j', async (type, bytes, text) => {
    expect((await get({ url: (await serving(type, bytes)).url })).content).toBe(text);
  });

  test.each(['image/png', 'application/octet-stream'])('of the type %s is named, not shown', async (type) => {
    const { url } = await serving(type, Buffer.from([1, 0, 2]), { 'content-length': 3 });
    expect((await get({ url })).content).toBe(`[Binary content, not shown: ${type}, 3 bytes]`);
  });

  test('comes with the status of a failure', async () => {
    const { url } = await site((_, response) => response.writeHead(404).end('No such page'));
    expect(await get({ url })).toMatchObject({ failed: true, content: '[HTTP 404 Not Found]\nNo such page' });
  });
});

describe('limits', () => {
  test('a long body is cut after unpacking', async () => {
    const { url } = await serving('text/plain', gzipSync('x'.repeat(20_000_000)), { 'content-encoding': 'gzip' });
    const { content } = await get({ url });
    expect(content).toContain('only the first 5 MB');
    expect(content.indexOf('\n')).toBe(5_000_000);
  });

  test('silence times out, and a broken transfer keeps what came', async () => {
    const { url } = await site(
      (request, response) => request.url === '/half' && response.write('start', () => response.socket?.end()),
    );
    await expect(get({ url, timeout: 0.1 })).rejects.toThrow('within the limit of 0.1 seconds');
    expect((await get({ url: `${url}/half` })).content).toBe('start\n[Incomplete: the transfer broke off.]');
  });

  test('Stop ends it at once', async () => {
    const stop = new AbortController();
    const { url } = await site(() => stop.abort(new Error('Stopped')));
    await expect(get({ url }, { signal: stop.signal })).rejects.toThrow('Stopped');
  });

  test('only plain web URLs are fetched, and a failure names its cause', async () => {
    const closed = await site(() => {});
    await closed.close();
    for (const url of [`file://${scratch().root}`, 'data:,x', `127.0.0.1:${closed.port}`]) {
      await expect(get({ url })).rejects.toThrow('only full http:// and https://');
    }
    await expect(get({ url: closed.url.replace('//', '//docs.test@') })).rejects.toThrow('user name');
    await expect(get({ url: closed.url })).rejects.toThrow('ECONNREFUSED');
  });
});

describe('redirects', () => {
  const redirecting = (location: string) =>
    site((request, response) =>
      request.url === '/end' ? response.end('here') : response.writeHead(302, { location }).end(),
    );

  test('on the same host ask nothing, and are bounded', async () => {
    const authorize = vi.fn();
    const { url } = await redirecting('/end');
    expect((await get({ url }, { authorize })).content).toBe(`[Redirected to ${url}/end]\nhere`);
    expect(authorize).not.toHaveBeenCalled();
    await expect(get({ url: (await redirecting('/loop')).url })).rejects.toThrow('10 redirects');
    await expect(get({ url: (await redirecting('data:,x')).url })).rejects.toThrow('redirects to "data:,x"');
  });

  test('to a path in UTF-8 reach it', async () => {
    const { url } = await site((request, response) =>
      request.url === '/'
        ? response.writeHead(302, { location: Buffer.from('/café').toString('latin1') }).end()
        : response.end(request.url),
    );
    expect((await get({ url })).content).toMatch(/\n\/caf%C3%A9$/);
  });

  test('to another host are judged before anything is sent there', async () => {
    const other = await serving('text/plain', 'elsewhere');
    const { url } = await redirecting(other.url);
    const authorize = vi.fn().mockRejectedValueOnce(new Refusal('Denied'));
    await expect(get({ url }, { authorize })).rejects.toThrow(Refusal);
    expect(authorize).toHaveBeenCalledWith({ kind: 'fetch', url: `${other.url}/`, redirectedBy: new URL(url).host });
    expect(other.requests).toEqual([]);
    expect((await get({ url }, { authorize })).content).toContain('elsewhere');
  });
});

test('the proxy variables are followed, except for loopback and NO_PROXY', async () => {
  const origin = await serving('text/plain', 'direct');
  const proxy = await site((request, response) =>
    response.end(`${request.url} ${request.headers['proxy-authorization']}`),
  );
  const tunnels: unknown[] = [];
  proxy.server.on(
    'connect',
    (request, socket) => (tunnels.push(request.url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')),
  );
  // This name reaches the same server, yet is not a loopback one.
  const host = `site.test:${origin.port}`;
  const { lookup } = dns;
  const resolver = vi
    .spyOn(dns, 'lookup')
    .mockImplementation(((_, ...rest) => lookup('127.0.0.1', ...(rest as [never]))) as never);
  onTestFinished(() => resolver.mockRestore());
  const through = async (url: string, variables: object) => (await get({ url }, {}, variables)).content;

  expect(await through(`http://${host}/a`, { HTTP_PROXY: `me:pw@127.0.0.1:${proxy.port}` })).toBe(
    `http://${host}/a Basic ${btoa('me:pw')}`,
  );
  expect(await through(`http://${host}`, { http_proxy: proxy.url, NO_PROXY: 'docs.test, site.test' })).toBe('direct');
  expect(await through(origin.url, { ALL_PROXY: proxy.url })).toBe('direct');
  await expect(through(`https://${host}`, { https_proxy: proxy.url })).rejects.toThrow('403');
  expect(tunnels).toEqual([host]);
});
