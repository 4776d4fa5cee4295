import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bash, call } from '#test/support/scripted-model.ts';
import { startSite } from '#test/support/site.ts';
import { scratch } from '#test/support/unit.ts';
import { addClients, freePort, hasOwnSandbox, openChat, UNTIL_READY } from './support.ts';

const inBackground = (command: string) => bash(command, { run_in_background: true });
const forChat = { kind: 'allow', grant: { offer: 0, lasts: 'chat' } } as const;

async function openSite(handle: Parameters<typeof startSite>[0]) {
  const site = await startSite(handle);
  onTestFinished(site.close);
  return site;
}

/** A project whose user has a proxy, which stands in for the internet. */
async function behindProxy() {
  const place = scratch();
  addClients(place);
  const seen: string[] = [];
  const proxy = await openSite(({ headers, url }, response) => {
    seen.push(`${url} ${headers['proxy-authorization'] ?? ''}`.trim());
    response.end(`from ${headers.host}`);
  });
  proxy.server.on('connect', ({ url }, socket) => {
    seen.push(`CONNECT ${url}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    proxy.server.emit('connection', socket);
  });
  place.env.HTTP_PROXY = place.env.HTTPS_PROXY = proxy.url.replace('//', '//me:a%40b@');
  return { place, seen };
}

describe.runIf(hasOwnSandbox)("a chat's network", () => {
  test('its server is reached by the next command, by fetch and from outside, until it is stopped', async () => {
    const place = scratch();
    addClients(place);
    const port = await freePort();
    const url = `http://localhost:${port}/`;
    const { model, engine } = await openChat(place, [
      inBackground(`node serve.cjs ${port}`),
      bash(`${UNTIL_READY}; node get.cjs ${url}; node proxied.cjs ${url}`),
      call('fetch', { url, method: 'post', body: ' and egret' }),
    ]);
    await engine.turn();
    expect(model.results.slice(1)).toEqual(['GET heronGET heron\n\nExit code 0.', 'POST heron and egret']);
    const browse = () => fetch(url).then((response) => response.text(), String);
    expect(await browse()).toBe('GET heron');

    model.play(bash("sh -c 'kill $(grep -l serve[.]cjs /proc/[0-9]*/cmdline | cut -d/ -f3)'"));
    await engine.turn();
    await expect.poll(() => engine.workspace.terminals.runningJobs()).toEqual([]);
    await expect.poll(browse).toContain('fetch failed');
  });

  test("a server of the user's asks, the connection waits for the answer, and a refusal is named", async () => {
    const place = scratch();
    addClients(place);
    let hits = 0;
    const site = await openSite((_, response) => response.end(`hit ${++hits};`));
    const { port } = new URL(site.url);
    const get = `node get.cjs ${site.url}`;
    const { model, engine } = await openChat(place, [
      bash(`${get} >/dev/null 2>&1`),
      bash(`${get}; ${get}`),
      bash(get),
      bash(get),
    ]);
    const outcome = engine.turn();
    const { subject } = await engine.answer({ kind: 'deny', note: 'That is production.' });
    expect(subject).toEqual({
      kind: 'connect',
      host: 'localhost',
      port: Number(port),
      command: `${get} >/dev/null 2>&1`,
    });
    await engine.approval();
    expect(hits).toBe(0);
    await engine.answer();
    await engine.answer(forChat);
    await outcome;
    expect(model.results[0]).toMatch(new RegExp(`refused a connection to localhost:${port}\\..*\\n.*production`));
    expect(model.results.slice(1).map((text) => text.split('\n')[0])).toEqual(['hit 1;hit 2;', 'hit 3;', 'hit 4;']);
    expect(await engine.request('permissions.refusedHosts')).toEqual([`localhost:${port}`]);
  });

  test("a port of the user's is taken in the sandbox too, and the result says why", async () => {
    const place = scratch();
    addClients(place);
    const { port } = new URL((await openSite(() => {})).url);
    const { model, engine } = await openChat(place, [bash(`node serve.cjs ${port}`)]);
    await engine.turn();
    expect(model.results[0]).toMatch(new RegExp(`Ports taken by the user's own programs.*\\b${port}\\b`));
  });

  test("only allowed hosts are reached, through the user's proxy, whose password stays outside", async () => {
    const { place, seen } = await behindProxy();
    const steps = [
      bash('node proxied.cjs http://a.shop.test/x; node tunnel.cjs b.shop.test:443; env | grep -c a%40b'),
      bash('node tunnel.cjs other.test:443 | tail -1'),
    ];
    const { model, engine } = await openChat(place, steps, { hosts: ['*.shop.test'] });
    const outcome = engine.turn();
    await engine.answer({ kind: 'deny' });
    await outcome;
    expect(model.results[0]).toMatch(/^from a\.shop\.testfrom .*b\.shop\.test.*0\n/);
    expect(model.results[1]).toMatch(/^403\n\nThe sandbox refused a connection to other\.test\./);
    expect(seen).toEqual([`http://a.shop.test/x Basic ${btoa('me:a@b')}`, 'CONNECT b.shop.test:443', '/']);
  });

  test("one answer covers the registries and the user's mirrors, and no host that the project names", async () => {
    const { place, seen } = await behindProxy();
    place.write('../.npmrc', 'registry=http://mirror.test/npm/\n//mirror.test/npm/:_authToken=private-token\n');
    place.write('.npmrc', 'registry=http://project.test/\n');
    const { model, engine } = await openChat(place, [
      bash('node tunnel.cjs pypi.org:443'),
      bash('node tunnel.cjs index.crates.io:443; node proxied.cjs http://mirror.test/; sh -c \'cat "$HOME"/.npm[r]c\''),
      bash('node proxied.cjs http://project.test/'),
    ]);
    const outcome = engine.turn();
    expect((await engine.answer(forChat)).offers[0].label).toContain('package registries');
    expect((await engine.answer({ kind: 'deny' })).subject.host).toBe('project.test');
    await outcome;
    expect(model.results[1]).toMatch(/from mirror\.testregistry=http:\/\/mirror\.test\/npm\/\n\nExit/);
    expect(seen.join()).not.toContain('project.test');
  });

  test("the user's proxy may speak SOCKS5, and then looks the name up itself", async () => {
    const place = scratch();
    addClients(place);
    const site = await openSite((_, response) => response.end('heron'));
    let request = '';
    const socks = createServer((socket) => {
      socket.once('data', () => {
        socket.write(Buffer.from([5, 0]));
        socket.once('data', (bytes) => {
          request = String(bytes);
          socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
          site.server.emit('connection', socket);
        });
      });
    });
    await once(socks.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void socks.close());
    place.env.ALL_PROXY = `socks5h://127.0.0.1:${socks.address().port}`;
    const { model, engine } = await openChat(place, [bash('node proxied.cjs http://shop.test/')], {
      hosts: ['shop.test'],
    });
    await engine.turn();
    expect([model.results[0], request]).toEqual([
      expect.stringMatching(/^heron/),
      expect.stringContaining('shop.test'),
    ]);
  });

  test('a program that takes no proxy asks in the same way, and one that wants another port is told', async () => {
    const { place, seen } = await behindProxy();
    const steps = [bash('node get.cjs http://plain.test/'), bash('node get.cjs http://db.test:5432/ | tail -0')];
    const { model, engine } = await openChat(place, steps);
    const outcome = engine.turn();
    expect((await engine.answer()).subject).toMatchObject({ host: 'plain.test', port: 80 });
    await outcome;
    expect(model.results).toEqual([
      'from plain.test\n\nExit code 0.',
      expect.stringMatching(/looked up db\.test.*outside_sandbox/),
    ]);
    expect(seen).toEqual(['CONNECT plain.test:80', '/']);
  });

  test('a background job asks between turns, by its own name, and Stop withdraws the question', async () => {
    const { place, seen } = await behindProxy();
    const late = (host: string) => `until [ -e ${host} ]; do sleep 0.02; done; node proxied.cjs http://${host}/`;
    const { engine } = await openChat(place, [inBackground(late('one.test')), inBackground(late('two.test'))]);
    await engine.turn();
    place.write('one.test', '');
    expect((await engine.answer()).subject).toMatchObject({ host: 'one.test', command: late('one.test') });
    await expect.poll(() => seen).toHaveLength(1);
    place.write('two.test', '');
    await engine.approval();
    await engine.chat.stop();
    await expect.poll(() => engine.chat.approvals.list()).toEqual([]);
    expect(seen).toHaveLength(1);
  });
});
