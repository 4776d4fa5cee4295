// What the two SDKs' clients have in common.
import type { Connection } from './connection.ts';
import type { Endpoint } from './endpoint.ts';
import type { HttpRequest } from './exchange.ts';

/** Retries are the agent's, which shows them, and time limits are the connection's. */
export const clientOptions = ({ url, key, headers }: Endpoint, { fetch }: Connection) => ({
  baseURL: new URL(url.pathname, url).href,
  defaultQuery: Object.fromEntries(url.searchParams),
  // A client will not start without a key, but takes a null header as leave to send none.
  apiKey: key?.value ?? 'none',
  defaultHeaders: { ...(!key && { authorization: null }), ...headers },
  fetch,
  maxRetries: 0,
  logLevel: 'off' as const,
});

/** The body is ready JSON, so that a long history is not serialised again at each step. */
export const requestOptions = ({ path, body }: HttpRequest) => ({
  path,
  stream: true,
  ...(body
    ? { method: 'post' as const, body: Buffer.concat(body), headers: { 'content-type': 'application/json' } }
    : { method: 'get' as const }),
});

/** A new client reads variables, some of which no option overrides, and would send them to any endpoint. */
export function withoutVariables<Made>(make: () => Made): Made {
  const { env } = process;
  process.env = {};
  try {
    return make();
  } finally {
    process.env = env;
  }
}
