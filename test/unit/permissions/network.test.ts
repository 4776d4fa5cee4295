import { expect, test } from 'vitest';
import { portsIn } from '#electron/engine/sandbox/mac-session.ts';
import { reachOf, usersProxyFor } from '#electron/engine/sandbox/network/dial.ts';
import { isRegistry } from '#electron/engine/sandbox/network/registries.ts';
import { afterRedirect, requestOf } from '#electron/engine/tools/web/request.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, rule, sharedProject } from './support.ts';

const place = sharedProject();
const reading = rule('allow', { kind: 'host', host: 'api.test' });
const connecting = (host: string) => rule('allow', { kind: 'connect', host });

test.for([
  [{}, 'allow'],
  [{ method: 'HEAD', headers: { accept: 'text/plain' } }, 'allow'],
  [{ method: 'DELETE' }, 'ask'],
  [{ method: 'POST', body: '{}' }, 'ask'],
  [{ headers: { 'x-http-method-override': 'DELETE' } }, 'ask'],
])('with rules for fetching, %j gives %s', async ([request, outcome]) => {
  const { judge } = gateFor(place, { rules: [reading, rule('allow', { kind: 'tool', tool: 'fetch' })] });
  expect((await judge('fetch', { kind: 'fetch', url: 'https://api.test/', ...request })).outcome).toBe(outcome);
});

test.for([
  [[reading], 'api.test', 'ask'],
  [[connecting('api.test')], 'api.test', 'allow'],
  [[connecting('api.test')], 'evil-api.test', 'ask'],
  [[connecting('@registries')], 'api.test', 'ask'],
  [[connecting('127.0.0.1:5432')], 'localhost', 'allow'],
  [[connecting('localhost:3000')], 'localhost', 'ask'],
  [[connecting('*.test'), rule('deny', { kind: 'host', host: 'api.test' })], 'api.test', 'refuse'],
])('a connection, with %j, to %s: %s', async ([rules, host, outcome]) => {
  const verdict = await gateFor(place, { rules }).judge('network', {
    kind: 'connect',
    host,
    port: 5432,
    isRegistry: false,
  });
  expect(verdict.outcome).toBe(outcome);
});

test('a request is what its question shows, and no header follows a redirect to another site', () => {
  const post = requestOf({ body: '{}', headers: { Authorization: 'key' } });
  const json = { 'content-type': 'application/json' };
  expect(post).toEqual({ method: 'POST', body: '{}', headers: { authorization: 'key', ...json } });
  expect(afterRedirect(post, 307, false)).toEqual({ ...post, headers: json });
  expect(afterRedirect(post, 302, true)).toEqual({ headers: { authorization: 'key' } });
  expect(() => requestOf({ method: 'GET', body: 'x' })).toThrow('cannot have a body');
  expect(() => requestOf({ headers: { Host: 'other.test' } })).toThrow('cannot be set');
  expect(() => requestOf({ headers: { a: 'b\r\nc: d' } })).toThrow('cannot be sent');
});

test("the mirrors in the user's settings count as registries, on their own ports", async () => {
  const user = scratch();
  user.write(
    '../.config/pip/pip.conf',
    '[global]\r\nextra-index-url =\r\n  https://me:pw@pip.test/simple\r\n# index-url = https://old.test\r\n',
  );
  user.write('../.cargo/config.toml', '[source.mirror]\nregistry = "sparse+https://cargo.test:8443/index/"\n');
  user.write(
    '../.m2/settings.xml',
    '<settings xmlns="http://xml.test"><mirror><url>https://maven.test/m2</url></mirror></settings>',
  );
  const env = { ...user.env, GOPROXY: 'http://127.0.0.1:3000,direct' };
  const counts = (addresses: string) =>
    Promise.all(
      addresses.split(' ').map((one) => isRegistry({ host: one.split(':')[0], port: Number(one.split(':')[1]) }, env)),
    );
  expect(await counts('pip.test:443 cargo.test:8443 maven.test:443 localhost:3000 pypi.org:443')).not.toContain(false);
  expect(
    await counts('old.test:443 cargo.test:443 xml.test:80 localhost:5432 pypi.org:22 github.com:443'),
  ).not.toContain(true);
});

test('addresses of this machine and of its link are told from others', () => {
  const addresses = ['127.8.0.1', '::1', '::ffff:127.0.0.1', '0.0.0.0', '169.254.7.7', 'fe80::7', '192.0.2.7'];
  expect(addresses.map(reachOf)).toEqual(['machine', 'machine', 'machine', 'machine', 'link', 'link', 'elsewhere']);
});

test("NO_PROXY exempts a host and its subdomains from the user's proxy", () => {
  const env = { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: '.corp.test, other.test:8443' };
  const proxyFor = (host: string, port = 443) => usersProxyFor({ host, port }, true, env)?.host;
  expect([proxyFor('git.corp.test'), proxyFor('other.test', 8443)]).toEqual([undefined, undefined]);
  expect([proxyFor('notcorp.test'), proxyFor('other.test')]).toEqual(['proxy.test:3128', 'proxy.test:3128']);
});

test("listening ports are read from macOS's netstat and lsof", () => {
  const netstat = 'tcp4  0  0  127.0.0.1.5432   *.*   LISTEN\ntcp4  0  0  10.0.0.2.50000  10.0.0.3.443  ESTABLISHED\n';
  expect([...portsIn(`${netstat}p71\nn*:3000\nn[::1]:5173\n`)]).toEqual([5432, 3000, 5173]);
});
