import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ellipsize } from '#shared/text.ts';
import { type Fetch, inspectBody } from '../../../base/http.ts';
import { logFailure } from '../../../base/log.ts';
import { withTimeout } from '../../../base/timeout.ts';
import {
  type Connection,
  type ConnectionEvents,
  MAX_MESSAGE_SIZE,
  SessionExpired,
  SignInRequired,
} from '../connection.ts';
import type { Credentials } from '../credentials.ts';
import { connectOver } from './client.ts';
import { renewToken } from './oauth.ts';

const END_SESSION_MS = 1000;

export interface HttpTarget {
  url: URL;
  /** Absent to try Streamable HTTP, then SSE. */
  type?: 'sse';
  headers: Record<string, string>;
  fetch: Fetch;
  /** Absent where there is no key store. */
  credentials?: Credentials;
}

export async function connectHttp(
  target: HttpTarget,
  events: ConnectionEvents,
  signal: AbortSignal,
): Promise<Connection> {
  const { url, type } = target;
  const session = await authorized(target);
  const options = { fetch: session.fetch, requestInit: { headers: target.headers } };
  const { signedIn } = session;

  function overSse() {
    const transport = new SSEClientTransport(url, options);
    // The stream would reopen by itself, into a session that has had no handshake.
    let isOpen = false;
    transport.onmessage = () => (isOpen = true);
    transport.onerror = (error) => isOpen && error instanceof SseError && events.lost('Its event stream ended.');
    const explain = (error: unknown) => {
      if (!(error instanceof SseError)) return error;
      return session.lastFailure ?? (error.code ? new Error(`It answered HTTP ${error.code}.`) : error);
    };
    return connectOver({ transport, signedIn, explain }, events, signal);
  }

  if (type === 'sse') return overSse();
  const transport = new StreamableHTTPClientTransport(url, options);
  const explain = (error: unknown) => {
    if (!(error instanceof StreamableHTTPError)) return error;
    const detail = ellipsize(error.message.replace(/^.*?error: (Error POSTing to endpoint: )?/, '').trim(), 300);
    if (transport.sessionId && (error.code === 404 || (error.code === 400 && /session/i.test(detail)))) {
      return new SessionExpired('It has forgotten the session.');
    }
    const status = (error.code ?? 0) > 0 ? `HTTP ${error.code}` : 'with something other than MCP';
    return new Error(`It answered ${status}${detail && !detail.startsWith('<') ? `: ${detail}` : '.'}`, {
      cause: error,
    });
  };
  const isRefusal = (error: unknown) =>
    error instanceof StreamableHTTPError && (error.code ?? 0) < 500 && !(explain(error) instanceof SessionExpired);
  const endSession = () =>
    withTimeout(transport.terminateSession(), { ms: END_SESSION_MS }).catch(logFailure('Ending an MCP session'));
  try {
    return await connectOver({ transport, signedIn, explain, isRefusal, endSession }, events, signal);
  } catch (error) {
    const { cause } = error as Error;
    const mayBeOlder = cause instanceof StreamableHTTPError && [400, 404, 405].includes(cause.code ?? 0);
    if (!mayBeOlder) throw error;
    return overSse().catch((second: unknown) => {
      throw second instanceof SignInRequired ? second : error;
    });
  }
}

/**
 * Adds the stored token to each request, and renews it when it is refused. Given an `authProvider`, the SDK would
 * register with the authorisation server unasked, and send it the MCP server's headers.
 */
async function authorized({ headers, fetch, credentials }: HttpTarget) {
  const hasOwnAuthorization = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  let token = hasOwnAuthorization ? undefined : (await credentials?.read())?.tokens.access_token;

  function send(address: string | URL, init: RequestInit | undefined, bearer: string | undefined) {
    const all = new Headers(init?.headers);
    if (bearer) all.set('authorization', `Bearer ${bearer}`);
    return fetch(address, { ...init, headers: Object.fromEntries(all) });
  }

  async function sendAuthorized(address: string | URL, init?: RequestInit) {
    const sent = token;
    let response = await send(address, init, sent);
    if (response.status === 401 && sent && credentials) {
      token = await renewToken(credentials, sent, fetch);
      if (token) {
        await response.body?.cancel();
        response = await send(address, init, token);
      }
    }
    const { error, ...challenge } = extractWWWAuthenticateParams(response);
    if (response.status !== 401 && !(response.status === 403 && error === 'insufficient_scope')) {
      return init?.method === 'POST' ? withSizeLimit(response) : response;
    }
    await response.body?.cancel();
    if (hasOwnAuthorization) throw new Error(`It refused the Authorization header (HTTP ${response.status}).`);
    throw new SignInRequired(challenge);
  }

  const session = {
    signedIn: token !== undefined,
    /** The SSE transport keeps only the text of what `fetch` throws. */
    lastFailure: undefined as unknown,
    fetch: (address: string | URL, init?: RequestInit) =>
      sendAuthorized(address, init).catch((error: unknown) => {
        session.lastFailure = error;
        throw error;
      }),
  };
  return session;
}

function withSizeLimit(response: Response): Response {
  if (response.status !== 200) return response;
  let size = 0;
  return inspectBody(response, (chunk) => {
    size += chunk.length;
    if (size > MAX_MESSAGE_SIZE) throw new Error(`It sent an answer of over ${MAX_MESSAGE_SIZE / 1e6} MB.`);
  });
}
