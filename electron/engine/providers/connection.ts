// The connection under every client. Node's fetch would follow redirects with the key, and cut off a slow local model.
import type { Agent, IncomingMessage } from 'node:http';
import { messageOf } from '#shared/text.ts';
import { proxyIn } from '../../base/proxy-address.ts';
import { ModelError } from '../agent/model.ts';
import { isUnknownAuthority, trustUsersAuthorities } from './authorities.ts';
import { type Endpoint, isLocal } from './endpoint.ts';

const MINUTE = 60_000;
const MAX_REPLY_MEGABYTES = 128;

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

/** Carries one request and its reply, until the signal ends it or the server is silent for too long. */
export class Connection {
  readonly #endpoint: Endpoint;
  readonly #signal: AbortSignal;
  readonly #idleMs: number;
  #response?: IncomingMessage;

  // A local model can take very long to read a prompt.
  constructor(endpoint: Endpoint, signal: AbortSignal, idleMs = (isLocal(endpoint.url) ? 20 : 5) * MINUTE) {
    this.#endpoint = endpoint;
    this.#signal = signal;
    this.#idleMs = idleMs;
  }

  get contentType(): string {
    return this.#response?.headers['content-type'] ?? '';
  }

  /** With no body, the request is a GET. */
  send(url: URL, headers: Record<string, string>, body?: Uint8Array[]): Promise<IncomingMessage> {
    return this.#send(url, headers, body).catch((error: NodeJS.ErrnoException) => {
      if (!isUnknownAuthority(error)) throw error;
      trustUsersAuthorities(this.#endpoint.environment);
      return this.#send(url, headers, body);
    });
  }

  #send(url: URL, given: Record<string, string>, body?: Uint8Array[]): Promise<IncomingMessage> {
    const signal = this.#signal;
    const headers = { ...given, ...(body && { 'content-length': body.reduce((sum, part) => sum + part.length, 0) }) };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const { agent, request } = transportFor(this.#endpoint);
      const outgoing = request(url, { method: body ? 'POST' : 'GET', agent, headers, timeout: this.#idleMs });
      const fail = (error: Error) => {
        (this.#response ?? outgoing).destroy(error);
        reject(error);
      };
      const stop = () => fail(new Error('Stopped'));
      signal.addEventListener('abort', stop);
      outgoing.on('close', () => signal.removeEventListener('abort', stop));
      outgoing.on('timeout', () => {
        fail(new ModelError('transient', `${this.#endpoint.name} sent nothing for ${this.#idleMs / 1000} seconds.`));
      });
      outgoing.on('response', (incoming) => resolve((this.#response = incoming)));
      outgoing.on('error', (error: NodeJS.ErrnoException) => {
        // The server closed a kept connection just as it was taken up again.
        const isStale = !this.#response && outgoing.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(error.code ?? '');
        if (isStale) resolve(this.#send(url, given, body));
        else reject(error);
      });
      outgoing.cork();
      for (const part of body ?? []) outgoing.write(part);
      outgoing.end();
    });
  }

  /** For the SDKs' clients. It ignores their signal, with which they would close a connection that can be kept. */
  readonly fetch = async (url: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const { statusCode: status, headersDistinct } = await this.send(
      new URL(url instanceof Request ? url.url : url),
      Object.fromEntries(new Headers(init?.headers)),
      init?.body instanceof Uint8Array ? [init.body] : undefined,
    );
    const headers = Object.entries(headersDistinct).map(([name, values]): [string, string] => [name, String(values)]);
    return new Response(ReadableStream.from(this.bytes()), { status, headers });
  };

  async *bytes(): AsyncGenerator<Buffer> {
    let size = 0;
    const chunks = this.#response?.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer> | undefined;
    for await (const chunk of chunks ?? []) {
      size += chunk.length;
      if (size > MAX_REPLY_MEGABYTES * 2 ** 20) {
        const { name } = this.#endpoint;
        throw new ModelError('rejected', `The reply from ${name} is larger than ${MAX_REPLY_MEGABYTES} MB.`);
      }
      yield chunk;
    }
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(Buffer.concat(await Array.fromAsync(this.bytes())));
  }

  /** Keeps the socket if the server ends its reply soon after the last event. */
  release(): void {
    const response = this.#response?.resume();
    if (!response || response.complete) return;
    response.socket.unref();
    setTimeout(() => response.complete || response.destroy(), 1000).unref();
  }

  destroy(): void {
    this.#response?.destroy();
  }
}
