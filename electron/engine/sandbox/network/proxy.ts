// The HTTP proxy that is a sandbox's only way to other hosts.
import {
  createServer,
  request as httpRequest,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { type Server as Listener, Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { messageOf } from '#shared/text.ts';
import type { Destination } from '../../../base/enclosure.ts';
import type { Redirection } from '../caches.ts';
import { forSplicing, splice } from './sockets.ts';

/** The sandbox said no. */
export class ConnectionRefused extends Error {}

export interface Route {
  socket: Socket;
  /** Set when the socket leads to another proxy, which takes whole addresses and these headers. */
  proxyHeaders?: Record<string, string>;
}

/** It may wait for the user. The client waits as long. */
export type Router = (destination: Destination, client: Socket, isTunnel: boolean) => Promise<Route>;

/** These are about one connection, and are not passed on. */
const HOP_HEADER = /^(connection|keep-alive|proxy-.*|upgrade)$/i;

/** The URL parser brings every spelling of a name or an address to one. */
function destinationOf(url: URL | null): Destination {
  if (url?.protocol !== 'http:') throw new Error('that is not an http:// address');
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port || 80) };
}

const failureOf = (error: unknown) =>
  error instanceof ConnectionRefused
    ? { status: 403, phrase: "Refused by Lathe's sandbox", text: `${error.message}\n` }
    : { status: 502, phrase: 'Bad Gateway', text: `The sandbox's proxy could not connect: ${messageOf(error)}\n` };

/** From a message's flat list of names and values. */
const without = (headers: string[], isLeftOut: (name: string) => boolean) =>
  headers.filter((_, index) => !isLeftOut(headers[index - (index % 2)] ?? ''));

async function tunnel(route: Router, { url }: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
  try {
    const { socket } = await route(destinationOf(URL.parse(`http://${url}`)), client, true);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    client.unshift(head);
    splice(client, socket);
  } catch (error) {
    const { status, phrase, text } = failureOf(error);
    client.resume().end(`HTTP/1.1 ${status} ${phrase}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  }
}

async function forward(route: Router, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = URL.parse(request.url ?? '');
  const { socket, proxyHeaders } = await route(destinationOf(url), request.socket, false);
  if (!url || response.destroyed) return void socket.destroy();
  // The request goes to the host that was allowed, whatever its own header says.
  const own = without(request.rawHeaders, (name) => HOP_HEADER.test(name) || name.toLowerCase() === 'host');
  const onward = httpRequest({
    method: request.method,
    path: (proxyHeaders ? url.origin : '') + url.pathname + url.search,
    headers: ['Host', url.host, 'Connection', 'close', ...own, ...Object.entries(proxyHeaders ?? {}).flat()],
    createConnection: () => socket,
  });
  response.once('close', () => socket.destroy());
  const answer = await new Promise<IncomingMessage>((resolve, reject) =>
    request.pipe(onward.on('response', resolve).on('error', reject)),
  );
  response.writeHead(
    answer.statusCode ?? 502,
    without(answer.rawHeaders, (name) => HOP_HEADER.test(name)),
  );
  // When either side breaks off, the other is closed, which tells it.
  pipeline(answer, response, () => {});
}

/** It does not listen: hand it each connection as a `connection` event. */
export function createProxy(route: Router): Server {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    forward(route, request, response).catch((error: unknown) => {
      const { status, phrase, text } = failureOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, phrase, { 'content-type': 'text/plain' }).end(text);
    });
  });
  return server.on('connect', (request, client, head) => {
    if (client instanceof Socket) void tunnel(route, request, forSplicing(client), head);
  });
}

export function portOf(listener: Listener): number {
  const address = listener.address();
  return typeof address === 'object' && address ? address.port : 0;
}

/** Yarn reads only its own variables. Those of Cargo, pip and npm override a proxy in the user's settings, which is out of reach. */
const TOOLS_VARIABLES = [
  'YARN_HTTP_PROXY',
  'YARN_HTTPS_PROXY',
  'CARGO_HTTP_PROXY',
  'PIP_PROXY',
  'npm_config_proxy',
  'npm_config_https_proxy',
];

export function proxyRedirection(port: number): Redirection {
  const address = `http://127.0.0.1:${port}`;
  const names = [
    'http_proxy',
    'https_proxy',
    'all_proxy',
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'ALL_PROXY',
    ...TOOLS_VARIABLES,
  ];
  const direct = 'localhost,127.0.0.1,::1';
  return {
    variables: {
      ...Object.fromEntries(names.map((name) => [name, address])),
      no_proxy: direct,
      NO_PROXY: direct,
      NODE_USE_ENV_PROXY: '1',
      ELECTRON_GET_USE_PROXY: '1',
    },
    javaOptions: [
      ...['http', 'https'].flatMap((scheme) => [`-D${scheme}.proxyHost=127.0.0.1`, `-D${scheme}.proxyPort=${port}`]),
      '-Daether.connector.http.useSystemProperties=true',
    ],
  };
}
