import { expect, onTestFinished, test } from 'vitest';
import { runTurn, serve, startLathe } from '#test/support/cli.ts';
import { oddServer } from '#test/support/mcp-programs.ts';
import { isAlive } from '#test/support/processes.ts';
import { call } from '#test/support/scripted-model.ts';
import { startSite } from '#test/support/site.ts';
import { scratch } from '#test/support/unit.ts';

// The SDK, undici and the converter's thread are each loaded from a chunk of their own, which only the build shows.
test('the built command calls a server, converts a page, and warns of a server that failed', async () => {
  const site = await startSite((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Menu</h1>'));
  onTestFinished(site.close);
  const steps = [call('mcp_odd_echo', { _filter_0c097d40: 'a' }), call('fetch', { url: site.url, format: 'markdown' })];
  const config = { mcp: { odd: oddServer(), web: { url: site.url } } };
  const { status, results, stderr } = await runTurn(scratch(), steps, { flags: ['--yolo'], config });
  expect([status, ...results]).toEqual([0, '{"$filter":"a"}', '# Menu']);
  expect(stderr).toContain('The MCP server "web" failed. It answered with something other than MCP');
});

test('no server outlives a Lathe that was killed', async () => {
  const place = scratch();
  const { command, args, env } = oddServer();
  place.write('../bin/wrapper', '#!/bin/sh\nsleep 600 &\necho $! $$ > ~/pids\n"$@"\nwait\n', 0o755);
  const mcp = { odd: { command: '~/bin/wrapper', args: [command, ...args], env } };
  const model = await serve(place, [() => new Promise<void>(() => {})], { mcp });
  const { child } = startLathe(place, ['run', '--trust', 'Wait.']);
  const running = () => place.read('../pids').split(' ').map(Number).filter(isAlive);
  await expect.poll(() => model.requests).not.toEqual([]);
  await expect.poll(running).toHaveLength(2);
  child.kill('SIGKILL');
  await expect.poll(running).toEqual([]);
});

test('a rule for one host does not cover where it redirects to', async () => {
  const other = await startSite((_, response) => response.end('elsewhere'));
  const allowed = await startSite((_, response) => response.writeHead(302, { location: other.url }).end());
  onTestFinished(other.close);
  onTestFinished(allowed.close);
  const config = { lathe: { allow: { hosts: [`127.0.0.1:${allowed.port}`] } } };
  const { results } = await runTurn(scratch(), [call('fetch', { url: allowed.url })], { config });
  expect([allowed.requests.length, other.requests.length]).toEqual([1, 0]);
  expect(results[0]).toContain(`redirects to \`127.0.0.1:${other.port}\``);
});
