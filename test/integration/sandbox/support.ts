import { once } from 'node:events';
import { createServer } from 'node:net';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import type { Step } from '#test/support/scripted-model.ts';
import { gateFor, sharedProject } from '#test/unit/permissions/support.ts';

const { keeps } = await gateFor(sharedProject()).gate.sandboxes.platform();
export const hasOwnSandbox = keeps.includes('loopback');

export async function openChat(place: Scratch, steps: Step[], sandbox = {}) {
  const model = await serve(place, steps, { lathe: { sandbox } });
  return { model, engine: await openEngine(place, { mode: 'sandboxed-auto' }) };
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** `get.cjs URL` connects by itself, `proxied.cjs URL` and `tunnel.cjs HOST:PORT` through the proxy. `serve.cjs PORT` echoes. */
export function addClients(place: Scratch) {
  const prelude = `const http = require('http'), to = process.argv[2], { port } = new URL(process.env.HTTP_PROXY);
    const show = (answer) => answer.pipe(process.stdout), fail = ({ code }) => console.log(code);\n`;
  place.write('get.cjs', `${prelude}http.get(to, { agent: new http.Agent() }, show).on('error', fail)`);
  place.write(
    'proxied.cjs',
    `${prelude}http.get({ host: '127.0.0.1', port, path: to, agent: new http.Agent() }, show)`,
  );
  place.write(
    'tunnel.cjs',
    `${prelude}http.request({ host: '127.0.0.1', port, method: 'CONNECT', path: to, agent: new http.Agent() }).end()
      .on('connect', ({ statusCode }, socket) => statusCode === 200
        ? http.get({ host: to, createConnection: () => socket }, show)
        : (console.log(statusCode), socket.destroy()))`,
  );
  place.write(
    'serve.cjs',
    `${prelude}http.createServer((request, response) => { response.write(request.method + ' heron'); request.pipe(response); })
      .listen(to, '127.0.0.1', () => require('fs').writeFileSync('/tmp/ready', ''))`,
  );
}

export const UNTIL_READY = 'until [ -e /tmp/ready ]; do sleep 0.02; done';
