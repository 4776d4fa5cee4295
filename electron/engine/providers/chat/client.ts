import { Stream } from 'openai/core/streaming';
import { serviceError } from '../errors.ts';
import type { Client } from '../exchange.ts';
import { parseJson } from '../loose-json.ts';

/** Stands in for the SDK's client. Without one, its decoder prints a garbled event to the terminal. */
const SILENT = {} as never;

/**
 * Of `openai` it takes only the stream decoder: the whole client, with Node's fetch classes that it needs,
 * would add a fifth to the start of `lathe run`, and about half to the cost of each step.
 */
export const client: Client = async (endpoint, { path, body }, connection) => {
  const { key } = endpoint;
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  const own = { 'user-agent': 'Lathe', 'content-type': 'application/json' };
  const { statusCode = 0, headers } = await connection.send(
    url,
    { ...own, ...(key && { authorization: `Bearer ${key.value}` }), ...endpoint.headers },
    body,
  );
  if (statusCode >= 300) {
    const text = await connection.text();
    throw serviceError(endpoint, parseJson(text) ?? text, statusCode, headers);
  }
  // The decoder needs no more of a Response than its body.
  return Stream.fromSSEResponse({ body: connection.bytes() } as unknown as Response, new AbortController(), SILENT);
};
