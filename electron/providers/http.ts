// The SDKs' clients and Node's fetch take longer to load than the rest of `lathe run` together. So requests go through
// node:http, while the SDKs supply the wire types and decode the event streams.
import type { Agent, IncomingMessage } from 'node:http';
import type { Json } from '#shared/json.ts';
import { messageOf } from '#shared/text.ts';
import { ModelError } from '../agent/model.ts';
import { proxyIn } from '../platform/proxy-address.ts';
import { type Endpoint, isLocal } from './endpoint.ts';
import { asModelError, serviceError } from './errors.ts';
import { parseJson } from './loose-json.ts';

const MINUTE = 60_000;
const MAX_REPLY_MEGABYTES = 128;
/** What `@anthropic-ai/sdk` sends, whose types describe our requests. */
const ANTHROPIC_VERSION = '2026-10-21';

export interface HttpRequest {
  /** Below the base URL, with its query if it has one. */
  path: string;
  /** JSON in pieces. Without it, the request is a GET. */
  body?: Buffer[];
  signal: AbortSignal;
  idleMs?: number;
}

const agents = new Map<string, Agent>();

function proxyFor({ url, environment }: Endpoint): Record<string, string | undefined> {
  const variable = url.protocol === 'https:' ? 'https_proxy' : 'http_proxy';
  try {
    const proxy = isLocal(url) ? '' : proxyIn(environment, variable);
    // Node would go round it without a word.
    if (proxy && !/^https?:/.test(proxy))
      throw new Error(`Set ${variable.toUpperCase()} to an HTTP proxy: Lathe takes no other kind.`);
    return { [variable]: proxy, no_proxy: environment.no_proxy || environment.NO_PROXY };
  } catch (error) {
    throw new ModelError('config', messageOf(error));
  }
}

function transportFor(endpoint: Endpoint) {
  const { url } = endpoint;
  // An `import` of these would read every export, and one of them loads fetch.
  const { Agent, request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  const proxyEnv = proxyFor(endpoint);
  const key = url.protocol + JSON.stringify(proxyEnv);
  const agent = agents.get(key) ?? new Agent({ keepAlive: true, proxyEnv });
  agents.set(key, agent);
  return { agent, request };
}

function headersFor({ api, key, headers, url }: Endpoint, body?: Buffer[]) {
  // Anthropic now takes a bearer token, as the others do. A gateway may still look for its older header.
  const isGateway = api === 'anthropic' && !url.hostname.endsWith('.anthropic.com');
  return {
    'user-agent': 'Lathe',
    ...(body && { 'content-type': 'application/json' }),
    ...(api === 'anthropic' && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...(key && { authorization: `Bearer ${key.value}` }),
    ...(key && isGateway && { 'x-api-key': key.value }),
    ...headers,
    ...(body && { 'content-length': body.reduce((sum, part) => sum + part.length, 0) }),
  };
}

function open(endpoint: Endpoint, options: HttpRequest): Promise<IncomingMessage> {
  // A local model can take very long to read a prompt.
  const { path, body, signal, idleMs = (isLocal(endpoint.url) ? 20 : 5) * MINUTE } = options;
  const [pathname, query] = path.split('?');
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(/\/$/, '') + pathname;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);

  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const { agent, request } = transportFor(endpoint);
    const headers = headersFor(endpoint, body);
    const outgoing = request(url, { method: body ? 'POST' : 'GET', agent, headers, timeout: idleMs });
    let response: IncomingMessage | undefined;
    const fail = (error: Error) => {
      (response ?? outgoing).destroy(error);
      reject(error);
    };
    const stop = () => fail(new Error('Stopped'));
    signal.addEventListener('abort', stop);
    outgoing.on('close', () => signal.removeEventListener('abort', stop));
    outgoing.on('timeout', () => {
      fail(new ModelError('transient', `${endpoint.name} sent nothing for ${idleMs / 1000} seconds.`));
    });
    outgoing.on('response', (incoming) => resolve((response = incoming)));
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // The server closed a kept connection just as it was taken up again.
      const isStale = !response && outgoing.reusedSocket && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
      if (isStale) resolve(open(endpoint, options));
      else reject(error);
    });
    outgoing.cork();
    for (const part of body ?? []) outgoing.write(part);
    outgoing.end();
  });
}

async function* bytesOf(endpoint: Endpoint, response: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of response.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_MEGABYTES * 2 ** 20) {
      throw new ModelError('rejected', `The reply from ${endpoint.name} is larger than ${MAX_REPLY_MEGABYTES} MB.`);
    }
    yield chunk;
  }
}

async function readWhole(endpoint: Endpoint, response: IncomingMessage): Promise<Json> {
  const chunks: Buffer[] = [];
  for await (const chunk of bytesOf(endpoint, response)) chunks.push(chunk);
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  return parseJson(text) ?? text;
}

/** Stands in for an SDK's client. Without one, its decoder prints a garbled event to the terminal. */
export const SILENT = {} as never;

/** One of the two is there: a server may ignore the request to stream. */
export type HttpReply = { json: Json; events?: undefined } | { json?: undefined; events: Response };

/** Sends a request and lets `read` take the reply. Throws the signal's reason, or a `ModelError`. */
export async function exchange<Result>(
  endpoint: Endpoint,
  request: HttpRequest,
  read: (reply: HttpReply) => Result | Promise<Result>,
): Promise<Result> {
  let response: IncomingMessage | undefined;
  try {
    response = await open(endpoint, request);
    const { statusCode = 0, headers } = response;
    if (statusCode >= 300) throw serviceError(endpoint, await readWhole(endpoint, response), statusCode, headers);
    const contentType = headers['content-type'] ?? '';
    if (contentType.includes('html')) {
      throw new ModelError('rejected', `${endpoint.name} answered with a web page. Its base URL usually ends in /v1.`);
    }
    const isWhole = !request.body || contentType.startsWith('application/json');
    // The SDKs' decoders need no more of a Response than its body.
    const result = await read(
      isWhole
        ? { json: await readWhole(endpoint, response) }
        : { events: { body: bytesOf(endpoint, response) } as unknown as Response },
    );
    request.signal.throwIfAborted();
    release(response);
    return result;
  } catch (error) {
    response?.destroy();
    request.signal.throwIfAborted();
    throw asModelError(endpoint, error);
  }
}

/** Keeps the connection if the server ends its reply soon after the last event. */
function release(response: IncomingMessage): void {
  response.resume();
  if (response.complete) return;
  response.socket.unref();
  setTimeout(() => response.complete || response.destroy(), 1000).unref();
}
