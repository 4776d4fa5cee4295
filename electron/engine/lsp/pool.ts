import type { LspServerStatus } from '#shared/api/lsp.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { pacer } from '../../base/pace.ts';
import type { ConfigSource } from '../config/config.ts';
import { serverSpecs } from './known-servers.ts';
import { type Route, Router } from './routing.ts';
import type { Server } from './server.ts';

const MAX_RUNNING = 8;
const START_WAIT_MS = 30_000;

/** A project's servers, one for each root and language. */
export class ServerPool {
  readonly #context: WorkspaceContext;
  readonly #config: ConfigSource;
  /** The least recently used first. */
  readonly #servers = new Map<string, Server>();
  readonly #closing = new Set<Promise<void>>();
  #isClosed = false;
  #wasTrusted: boolean;

  constructor(context: WorkspaceContext, config: ConfigSource) {
    this.#context = context;
    this.#config = config;
    this.#wasTrusted = config.trustsPrograms;
  }

  get servers(): Server[] {
    return [...this.#servers.values()];
  }

  statuses(): LspServerStatus[] {
    return this.servers.map(({ status }) => status).sort((a, b) => a.id.localeCompare(b.id));
  }

  get(id: string): Server {
    const server = this.#servers.get(id);
    if (!server) throw new Error('That language server is no longer in use.');
    return server;
  }

  router(): Router {
    return new Router(this.#context.root, serverSpecs(this.#config.current));
  }

  /** Shares files out among the servers that cover them. No code is loaded when none does. */
  async assign(paths: string[]): Promise<Map<Server, string[]>> {
    const router = this.router();
    const shares = new Map<Server, string[]>();
    const pace = pacer();
    let Made: typeof Server | undefined;
    for (const path of paths) {
      await pace();
      for (const route of router.routes(path)) {
        Made ??= (await import('./server.ts')).Server;
        if (this.#isClosed) return new Map();
        const server = this.#serverFor(route, Made);
        if (!shares.get(server)?.push(path)) shares.set(server, [path]);
      }
    }
    this.trim(shares);
    return shares;
  }

  /** Stops the least recently used of too many servers. */
  trim(spared: Pick<Set<Server>, 'has'> = new Set()): void {
    const running = this.servers.filter(({ status }) => status.state === 'running');
    for (const server of running.slice(0, -MAX_RUNNING)) if (server.isIdle && !spared.has(server)) void server.stop();
  }

  async restart(server: Server): Promise<void> {
    await server.stop();
    await this.#wake(server);
  }

  /** Drops the servers whose settings changed, and applies a change of trust. Returns the files that were open in them. */
  reconfigure(): string[] {
    const specs = new Set(serverSpecs(this.#config.current).map((spec) => JSON.stringify(spec)));
    const hasNewTrust = this.#wasTrusted !== this.#config.trustsPrograms;
    this.#wasTrusted = this.#config.trustsPrograms;
    const router = this.router();
    const orphans: string[] = [];
    for (const [id, server] of this.#servers) {
      const { spec } = server.route;
      const isReplaced =
        server.openPaths.length > 0 &&
        !server.openPaths.some((path) => router.routes(path).some((route) => route.spec.name === spec.name));
      if (isReplaced || !specs.has(JSON.stringify(spec))) {
        orphans.push(...server.openPaths);
        this.#servers.delete(id);
        this.#retire(server);
      } else if (hasNewTrust && server.status.state !== 'stopped') void this.#wake(server);
    }
    this.#tell();
    return orphans;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const server of this.servers) this.#retire(server);
    await Promise.all(this.#closing);
  }

  async #wake(server: Server): Promise<void> {
    await server.use(START_WAIT_MS, new AbortController().signal, () => Promise.resolve());
  }

  #retire(server: Server): void {
    const closing = server.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  #serverFor(route: Route, Made: typeof Server): Server {
    const id = `${route.spec.name} ${route.root}`;
    const server = this.#servers.get(id) ?? new Made(id, route, this.#context, this.#config, () => this.#tell());
    this.#servers.delete(id);
    this.#servers.set(id, server);
    return server;
  }

  #tell(): void {
    if (!this.#isClosed) this.#context.emit('lsp.servers', this.statuses());
  }
}
