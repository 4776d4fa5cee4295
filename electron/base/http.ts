// The HTTP client of the models, the fetch tool and MCP servers. It is slow to load, so import it on first use.
import { readFileSync } from 'node:fs';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { type Dispatcher, EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';
import { messageOf } from '#shared/text.ts';
import type { Environment } from './context.ts';
import { isLoopback } from './loopback.ts';
import { NetworkSettingError, proxyIn } from './proxy-address.ts';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export interface HttpClient {
  fetch: Fetch;
  close(): Promise<void>;
}

const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;

/** Follows the user's proxy variables and certificate authorities. It has no time limits: callers bring a signal. */
export function createHttpClient(environment: Environment): HttpClient {
  const agents = new Map<string, Dispatcher>();

  function agentFor(url: URL): Dispatcher {
    const proxy = isLoopback(url) ? '' : proxyIn(environment, url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
    const agent =
      agents.get(proxy) ??
      new EnvHttpProxyAgent({
        headersTimeout: 0,
        bodyTimeout: 0,
        httpProxy: proxy,
        httpsProxy: proxy,
        noProxy: environment.no_proxy || environment.NO_PROXY || '',
        // Most proxies refuse a tunnel to port 80.
        proxyTunnel: false,
      });
    agents.set(proxy, agent);
    return agent;
  }

  return {
    async fetch(address, init) {
      const url = new URL(address);
      const dispatcher = agentFor(url);
      const send = () => undiciFetch(url, { ...(init as UndiciInit), dispatcher });
      try {
        return await send().catch((error: unknown) => {
          if (!UNKNOWN_AUTHORITY.test(rootCause(error).code ?? '')) throw error;
          trustUsersAuthorities(environment);
          return send();
        });
      } catch (error) {
        init?.signal?.throwIfAborted();
        if (error instanceof NetworkSettingError) throw error;
        const cause = rootCause(error);
        throw new Error(`Could not reach ${url.host}: ${cause.message}`, { cause });
      }
    },
    async close() {
      await Promise.all([...agents.values()].map((agent) => agent.destroy()));
    },
  };
}

/** The same response, whose body passes `inspect` on its way. What that throws fails the read. */
export function inspectBody(
  response: Response,
  inspect: (chunk: Uint8Array) => void,
  options?: { preventCancel: boolean },
) {
  if (!response.body) return response;
  const inspector = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      inspect(chunk);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(inspector, options), response);
}

/** Every network fault is "fetch failed" until its causes are followed. */
function rootCause(error: unknown): NodeJS.ErrnoException {
  if (!(error instanceof Error)) return new Error(messageOf(error));
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return cause ? rootCause(cause) : error;
}

/** A company's proxy signs with an authority that the system trusts. Those are slow to read, so only a failure does. */
function trustUsersAuthorities(environment: Environment): void {
  setDefaultCACertificates([...getCACertificates(), ...getCACertificates('system'), ...extraAuthorities(environment)]);
}

/** Node reads the variable only as it starts, and an app started from a dock learns of it later. */
function extraAuthorities({ NODE_EXTRA_CA_CERTS: file }: Environment): string[] {
  if (!file) return [];
  try {
    return readFileSync(file, 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  } catch (error) {
    throw new NetworkSettingError(`The file in NODE_EXTRA_CA_CERTS cannot be read: ${messageOf(error)}`);
  }
}
