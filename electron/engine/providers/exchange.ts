import type { Json } from '#shared/json.ts';
import { ModelError } from '../agent/model.ts';
import { Connection } from './connection.ts';
import type { Endpoint } from './endpoint.ts';
import { asModelError } from './errors.ts';
import { parseJson } from './loose-json.ts';

export interface HttpRequest {
  /** Below the base URL. */
  path: string;
  /** JSON in pieces. Without it, the request is a GET. */
  body?: Buffer[];
  signal: AbortSignal;
  idleMs?: number;
}

/** Makes a request, and throws unless it succeeds. It reads the reply only as its events are asked for. */
export type Client = (
  endpoint: Endpoint,
  request: HttpRequest,
  connection: Connection,
) => Promise<AsyncIterable<unknown>>;

/** One of the two is there: a server may ignore the request to stream. */
export type HttpReply = { json: Json; events?: undefined } | { json?: undefined; events: AsyncIterable<unknown> };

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

/** Sends a request and lets `read` take the reply. Throws the signal's reason, or a `ModelError`. */
export async function exchange<Result>(
  client: Client,
  endpoint: Endpoint,
  request: HttpRequest,
  read: (reply: HttpReply) => Result | Promise<Result>,
): Promise<Result> {
  const connection = new Connection(endpoint, request.signal, request.idleMs);
  try {
    checkHeaders(endpoint);
    const events = await client(endpoint, request, connection);
    if (connection.contentType.includes('html')) {
      throw new ModelError('rejected', `${endpoint.name} answered with a web page. Its base URL usually ends in /v1.`);
    }
    const isWhole = !request.body || connection.contentType.startsWith('application/json');
    const result = await read(isWhole ? { json: parseJson(await connection.text()) ?? null } : { events });
    request.signal.throwIfAborted();
    connection.release();
    return result;
  } catch (error) {
    connection.destroy();
    request.signal.throwIfAborted();
    throw asModelError(endpoint, error);
  }
}
