import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ellipsize, messageOf } from '#shared/text.ts';

/** Where the browser comes back to. */
export interface Callback {
  url: string;
  state: string;
  code: Promise<string>;
}

/** Where none is set, Crush takes the first of these that is free, so a client that is registered for it names them. */
export const CRUSH_PORTS = Array.from({ length: 10 }, (_, index) => 40_704 + index);

async function listenOnFirstFree(server: Server, [port, ...others]: number[], signal: AbortSignal): Promise<void> {
  try {
    await once(server.listen({ port, host: '127.0.0.1', signal }), 'listening', { signal });
  } catch (error) {
    if (others.length > 0 && !signal.aborted) return listenOnFirstFree(server, others, signal);
    throw new Error(`Could not wait for the browser on port ${port}: ${messageOf(error)}`, { cause: error });
  }
}

/** Listens on the loopback address until `signal` aborts. Port 0 takes any free one. */
export async function listenForCode(ports: number[], signal: AbortSignal): Promise<Callback> {
  const state = randomBytes(24).toString('base64url');
  const { promise: code, resolve, reject } = Promise.withResolvers<string>();
  // The flow may fail before anything waits for the code.
  code.catch(() => {});

  const server = createServer((request, response) => {
    const reply = (status: number, text: string) =>
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' }).end(text);
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    if (url?.pathname !== '/callback' || url.searchParams.get('state') !== state) {
      reply(400, 'This is not the sign-in that Lathe is waiting for.');
      return;
    }
    const given = url.searchParams.get('code');
    reply(200, `${given ? 'Lathe has what it needs' : 'The sign-in was refused'}. You can close this tab.`);
    const reason = url.searchParams.get('error_description') ?? url.searchParams.get('error') ?? 'no reason given';
    if (given) resolve(given);
    else reject(new Error(`The sign-in was refused: ${ellipsize(reason, 300)}`));
  });
  signal.throwIfAborted();
  signal.addEventListener('abort', () => reject(signal.reason));
  await listenOnFirstFree(server, ports, signal);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`, state, code };
}
