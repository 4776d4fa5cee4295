import { Agent, EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';
import { messageOf } from '#shared/text.ts';
import type { Environment } from './context.ts';
import { proxyIn } from './proxy-address.ts';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

export const isLoopback = (url: URL): boolean => LOOPBACK.test(url.hostname);

/** A `fetch` that follows the usual proxy variables. It has no time limits: callers bring a signal. */
export function createHttpClient(environment: Environment): { fetch: Fetch; close(): Promise<void> } {
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  const direct = new Agent(options);
  const proxied = new EnvHttpProxyAgent({
    ...options,
    httpProxy: proxyIn(environment, 'http_proxy'),
    httpsProxy: proxyIn(environment, 'https_proxy'),
    noProxy: environment.no_proxy || environment.NO_PROXY || '',
    // Most proxies refuse a tunnel to port 80.
    proxyTunnel: false,
  });
  return {
    async fetch(address, init) {
      const url = new URL(address);
      const dispatcher = isLoopback(url) ? direct : proxied;
      try {
        return await undiciFetch(url, { ...(init as UndiciInit), dispatcher });
      } catch (error) {
        init?.signal?.throwIfAborted();
        throw new Error(`Could not reach ${url.host}: ${rootCause(error)}`, { cause: error });
      }
    },
    async close() {
      await Promise.all([direct.destroy(), proxied.destroy()]);
    },
  };
}

/** Every network fault is "fetch failed" until its causes are followed. */
function rootCause(error: unknown): string {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return cause ? rootCause(cause) : messageOf(error);
}
