// One request to a service: an SDK's client writes it and decodes the reply, and Lathe's HTTP client carries it.
import type { Json } from '#shared/json.ts';
import type { Environment } from '../../base/context.ts';
import { createHttpClient, type HttpClient, inspectBody } from '../../base/http.ts';
import { isLoopback } from '../../base/loopback.ts';
import { type Deadline, TimeoutError, withTimeout } from '../../base/timeout.ts';
import { ModelError } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { asModelError } from './errors.ts';
import { countIn, objectIn, parseJson } from './loose-json.ts';

const MINUTE = 60_000;
const MAX_REPLY_MEGABYTES = 128;
/** A connection can be used again only if the server gets to end its reply after the last event. */
const LINGER_MS = 1000;

/** The options that both SDKs' clients take. */
export type ClientOptions = ReturnType<typeof clientOptions>;

/** Calls an SDK's client that is made with these options. */
export type Send = (options: ClientOptions) => { withResponse(): Promise<{ data: unknown; response: Response }> };

/** A server may ignore the request to stream, and send one JSON value. */
export type HttpReply =
  | { json: Json; events?: undefined }
  | {
      json?: undefined;
      events: AsyncIterable<unknown>;
      /** Whether `[DONE]` has come, which `openai` keeps to itself. */
      isDone(): boolean;
    };

const httpClients = new WeakMap<Environment, HttpClient>();

/** Retries are the agent's, which shows them, and the time limit is that of `exchange`. */
const clientOptions = ({ url, key, headers }: Endpoint, fetch: typeof globalThis.fetch) => ({
  baseURL: new URL(url.pathname, url).href,
  defaultQuery: Object.fromEntries(url.searchParams),
  // A client will not start without a key, but sends none if the header is null.
  apiKey: key?.value ?? 'none',
  defaultHeaders: { ...(!key && { authorization: null }), ...headers },
  fetch,
  maxRetries: 0,
  timeout: 60 * MINUTE,
  logLevel: 'off' as const,
});

/** An SDK's own complaint would quote the value, or pass for a fault of the network. */
function checkHeaders({ name, key, headers }: Endpoint): void {
  const values = [key?.value, ...Object.values(headers)].join('');
  if (
    /[^\t\x20-\x7e\x80-\xff]/.test(values) ||
    Object.keys(headers).some((header) => !/^[\w!#$%&'*+.^`|~-]+$/.test(header))
  ) {
    throw new ModelError('config', `The key or a header for ${name} holds a line break or another stray character.`);
  }
}

/** Services refuse half a surrogate pair, which a model can write as an escape. */
function wellFormed(json: string): string {
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(JSON.parse(json), (_, value: unknown) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
}

/** The signal replaces the SDK's, with which it would close a connection that can be kept. */
function fetchFor({ environment }: Endpoint, signal: AbortSignal, inspect: (chunk: Uint8Array) => void): typeof fetch {
  const client = httpClients.get(environment) ?? createHttpClient(environment);
  httpClients.set(environment, client);
  return async (url, init) => {
    const send = () =>
      client.fetch(url instanceof Request ? url.url : url, {
        method: init?.method,
        headers: Object.fromEntries(new Headers(init?.headers)),
        body: typeof init?.body === 'string' ? wellFormed(init.body) : undefined,
        // A redirect would take the key to another address.
        redirect: 'manual',
        signal,
      });
    const response = await send().catch((error: Error) => {
      // The server closed a kept connection just as it was used again.
      if (countIn(objectIn(objectIn(error.cause).socket).bytesRead) > 0) return send();
      throw error;
    });
    return inspectBody(response, inspect, { preventCancel: true });
  };
}

async function receive(endpoint: Endpoint, send: Send, deadline: Deadline): Promise<HttpReply> {
  let size = 0;
  let tail = '';
  let isDone = false;
  const fetch = fetchFor(endpoint, deadline.signal, (chunk) => {
    deadline.extend();
    tail = tail.slice(-20) + Buffer.from(chunk).toString('latin1');
    isDone ||= /\ndata: ?\[DONE\]/.test(tail);
    size += chunk.length;
    if (size > MAX_REPLY_MEGABYTES * 2 ** 20) {
      throw new ModelError('rejected', `The reply from ${endpoint.name} is larger than ${MAX_REPLY_MEGABYTES} MB.`);
    }
  });
  const { data, response } = await send(clientOptions(endpoint, fetch)).withResponse();
  const type = response.headers.get('content-type') ?? '';
  if (type.includes('html')) {
    throw new ModelError('rejected', `${endpoint.name} answered with a web page. Its base URL usually ends in /v1.`);
  }
  if (response.bodyUsed) return { json: (typeof data === 'string' ? parseJson(data) : (data as Json)) ?? null };
  if (type.startsWith('application/json')) return { json: parseJson(await response.text()) ?? null };
  return { events: data as AsyncIterable<unknown>, isDone: () => isDone };
}

/** Sends a request and lets `read` take the reply. Throws the signal's reason, or a `ModelError`. */
export async function exchange<Result>(
  endpoint: Endpoint,
  send: Send,
  read: (reply: HttpReply) => Result | Promise<Result>,
  // A local model can take very long to read a prompt.
  { signal, idleMs = (isLoopback(endpoint.url) ? 20 : 5) * MINUTE }: { signal?: AbortSignal; idleMs?: number },
): Promise<Result> {
  const hangUp = new AbortController();
  try {
    checkHeaders(endpoint);
    const result = await withTimeout(
      async (deadline) => read(await receive(endpoint, send, { ...deadline, signal: hangUp.signal })),
      { ms: idleMs, signal },
    );
    setTimeout(() => hangUp.abort(), LINGER_MS).unref();
    return result;
  } catch (error) {
    hangUp.abort();
    signal?.throwIfAborted();
    if (!(error instanceof TimeoutError)) throw asModelError(endpoint, error);
    throw new ModelError('transient', `${endpoint.name} sent nothing for ${idleMs / 1000} seconds.`);
  }
}
