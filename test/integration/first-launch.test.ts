import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launcher, runTurn } from '#test/support/cli.ts';
import { scratch } from '#test/support/unit.ts';
import { root } from '../../scripts/lib/run.mjs';

/** An unpacked app, on a system whose programs say that a plain user gets no user namespace. */
function withheld() {
  const place = scratch();
  const app = join(place.home, "Jo's app");
  place.write(join(app, 'lathe'), '#!/bin/sh\necho "started $*"', 0o755);
  cpSync(join(launcher, '..'), join(app, 'resources/bin'), { recursive: true });
  // Electron's own `fs` would take it for an archive.
  place.sh(`touch "${app}/resources/app.asar"`);
  const standIn = (name: string, script: string) => place.write(`../bin/${name}`, `#!/bin/sh\n${script}`, 0o755);
  standIn('id', 'echo 1000');
  standIn('unshare', 'exit 1');
  onTestFinished(() => void place.sh(`rm "${app}/resources/app.asar"`));
  const start = (...args: string[]) =>
    spawnSync(join(app, 'resources/bin/lathe'), args, { env: place.env, encoding: 'utf8' });
  return { place, app, standIn, start };
}

test.runIf(process.platform === 'linux')('the launcher drops no sandbox in silence', () => {
  const { place, app, standIn, start } = withheld();
  const refused = start();
  expect(refused).toMatchObject({ status: 2, stdout: '' });
  const words = /sudo (.*)/.exec(refused.stderr)?.[1];
  expect(place.sh(`printf '%s\\n' ${words}`)).toBe(`${app}/resources/bin/allow-sandboxes\n${app}/lathe\n`);
  expect(start('--no-sandbox')).toMatchObject({ stdout: 'started --no-sandbox\n', stderr: '' });

  standIn('unshare', 'exit 0');
  expect(start('shop')).toMatchObject({ stdout: 'started shop\n', stderr: '' });
  standIn('id', 'echo 0');
  expect(start()).toMatchObject({ stdout: 'started --no-sandbox\n', stderr: expect.stringContaining('root') });
});

test('lathe run says when its mode has no sandbox', async () => {
  const place = scratch();
  place.env.LATHE_SANDBOX = 'off';
  expect((await runTurn(place, [], { flags: ['--mode', 'sandboxed-auto'] })).stderr).toMatch(/There is no sandbox/);
});

test("Electron's download goes through the proxy", async () => {
  const place = scratch();
  for (const file of ['install.js', 'package.json', 'checksums.json']) {
    cpSync(join(root, 'node_modules/electron', file), place.path(file));
  }
  symlinkSync(join(root, 'node_modules'), place.path('node_modules'), 'junction');
  const seen: string[] = [];
  await using server = createServer((request, response) => {
    seen.push(`directly ${request.url}`);
    response.writeHead(404).end();
  }).on('connect', (request, socket) => {
    seen.push(`tunnel to ${request.url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    ...place.env,
    PATH: '/nonexistent',
    ELECTRON_RUN_AS_NODE: '1',
    ELECTRON_MIRROR: `https://${address}/`,
    HTTPS_PROXY: `http://${address}`,
  };
  const module = pathToFileURL(join(root, 'scripts/setup/runtime.mjs')).href;
  const script = `import(${JSON.stringify(module)}).then(({ installRuntime }) => installRuntime(process.cwd()))`;
  await new Promise((done) => execFile(process.execPath, ['-e', script], { cwd: place.root, env }, done));
  expect(new Set(seen)).toEqual(new Set([`tunnel to ${address}`]));
});
