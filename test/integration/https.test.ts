// A model behind TLS and a company's proxy. The name `models.test` leads nowhere: only the proxy here can reach it.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, connect, createServer as createTcpServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { createHttpClient } from '#electron/base/http.ts';
import { startLathe } from '#test/support/cli.ts';
import { sendDelta } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { Conversation, failureOf, modelOf } from '../unit/providers/support.ts';

async function portOf(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

async function company(proxyStatus = 200) {
  const place = scratch();
  place.sh(
    'openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem ' +
      '-subj /CN=models.test/O=$RANDOM$RANDOM -addext subjectAltName=DNS:models.test',
  );
  const identity = { key: place.read('key.pem'), cert: place.read('cert.pem') };
  const modelPort = await portOf(
    createTlsServer(identity, (_, response) => sendDelta(response, { content: 'Hello' }, 'stop')),
  );
  const tunnels = new Set<string>();
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.add(`${atob(headers['proxy-authorization']?.replace('Basic ', '') ?? '')} ${url}`);
    socket.write(`HTTP/1.1 ${proxyStatus} Answer\r\n\r\n`);
    if (proxyStatus === 200) pipeline(socket, connect(modelPort, '127.0.0.1'), socket, () => {});
    else socket.on('error', () => {}).end();
  });
  const HTTPS_PROXY = `http://me:open%40sesame@127.0.0.1:${await portOf(proxy)}`;
  const provider = { base_url: 'https://models.test/v1', models: [{ id: 'm', context_window: 100_000 }] };
  return { place, provider, modelPort, tunnels, HTTPS_PROXY, authority: place.path('cert.pem') };
}

// On Linux, SSL_CERT_FILE stands in for the system's store.
test.each(['NODE_EXTRA_CA_CERTS', ...(process.platform === 'linux' ? ['SSL_CERT_FILE'] : [])])(
  'lathe run goes through the tunnel, and trusts an authority in %s',
  async (variable) => {
    const { place, provider, tunnels, HTTPS_PROXY, authority } = await company();
    place.configure({ providers: { work: provider } });
    Object.assign(place.env, { HTTPS_PROXY, [variable]: authority });
    expect(await startLathe(place, ['run', 'Hi']).ended).toMatchObject({ status: 0, stdout: 'Hello\n' });
    expect([...tunnels]).toEqual(['me:open@sesame models.test:443']);
  },
);

test("an unknown authority is refused, until the login shell's variable names it", async () => {
  const { provider, HTTPS_PROXY, authority } = await company();
  const withAuthority = (NODE_EXTRA_CA_CERTS: string, more = {}) =>
    modelOf({ ...provider, ...more }, { env: { HTTPS_PROXY, NODE_EXTRA_CA_CERTS } });
  expect((await failureOf(await withAuthority(''))).message).toMatch(/No secure connection.*NODE_EXTRA_CA_CERTS/);
  expect((await failureOf(await withAuthority(`${authority}.gone`))).message).toMatch(/cannot be read/);
  expect((await new Conversation().step(await withAuthority(authority))).text).toBe('Hello');
  const misnamed = await withAuthority(authority, { base_url: 'https://other.test/v1' });
  expect((await failureOf(misnamed)).message).toContain('ALTNAME');
});

test("the client of fetch and MCP trusts the login shell's authority with no model request before it", async () => {
  const { HTTPS_PROXY, authority } = await company();
  await expect(createHttpClient({ HTTPS_PROXY }).fetch('https://models.test/')).rejects.toThrow(/self.signed/);
  const client = createHttpClient({ HTTPS_PROXY, NODE_EXTRA_CA_CERTS: authority });
  expect(await (await client.fetch('https://models.test/')).text()).toContain('Hello');
});

test('a SOCKS5 proxy is given the name of the host', async () => {
  const { provider, modelPort, authority } = await company();
  let asked = '';
  const socks = createTcpServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', (request) => {
        asked = request.subarray(5, -2).toString();
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        pipeline(socket, connect(modelPort, '127.0.0.1'), socket, () => {});
      });
    }),
  );
  await once(socks.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socks.close());
  const ALL_PROXY = `socks5h://127.0.0.1:${(socks.address() as AddressInfo).port}`;
  const model = await modelOf(provider, { env: { ALL_PROXY, NODE_EXTRA_CA_CERTS: authority } });
  expect([(await new Conversation().step(model)).text, asked]).toEqual(['Hello', 'models.test']);
});

test.each([
  [407, 'rejected', /proxy wants a user name/],
  [403, 'rejected', /proxy does not let Lathe reach models.test/],
  [502, 'transient', /502/],
])("a proxy's %i is %s, and its password stays out of the message", async (status, kind, message) => {
  const { provider, HTTPS_PROXY } = await company(status);
  for (const type of ['openai-compat', 'openai', 'anthropic']) {
    const error = await failureOf(
      await modelOf({ ...provider, type, models: [{ id: 'gpt-6' }] }, { env: { HTTPS_PROXY } }),
    );
    expect(error).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(error.message).not.toContain('sesame');
  }
});
