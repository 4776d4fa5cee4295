import { isDeepStrictEqual } from 'node:util';
import type { McpServerStatus } from '#shared/mcp.ts';
import { tailOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { endsInTime } from '../../base/timeout.ts';
import type { ConfigSource, McpServerConfig } from '../config/config.ts';
import { addressOf, Dialer, isHeldBack } from './dialer.ts';
import { McpServer, type ServerOwner } from './server.ts';
import { buildCatalog, type CatalogEntry } from './tool-list.ts';

const SETTLE_MS = 5000;

/** A project's MCP servers. They connect side by side from the start, and follow the settings. */
export class McpServers {
  readonly #context: WorkspaceContext;
  readonly #config: ConfigSource;
  readonly #owner: ServerOwner;
  readonly #servers = new Map<string, McpServer>();
  /** Those being tested or stopped, which `close` has to wait for as well. */
  readonly #unlisted = new Set<McpServer>();
  readonly #starting = new Map<McpServer, Promise<unknown>>();
  readonly #launches = new WeakMap<McpServer, object>();
  readonly #warned = new Set<string>();
  readonly #stopListening: () => void;
  #catalog?: CatalogEntry[];
  #announcement?: NodeJS.Immediate;
  #isClosed = false;

  constructor(context: WorkspaceContext, config: ConfigSource, { isIdle = false } = {}) {
    this.#context = context;
    this.#config = config;
    this.#owner = {
      dialer: new Dialer(context, config),
      showsForms: context.capabilities.showsForms ?? false,
      signInAdvice: context.capabilities.openUrl
        ? 'Do that in Settings, under MCP servers.'
        : 'Sign-in needs the window. Do it there once, or give it an Authorization header in crush.json.',
      changed: () => this.#changed(),
      failed: (server) => this.#warn(describeFailure(server)),
    };
    this.#stopListening = isIdle ? () => {} : config.onChange(() => this.#follow());
    if (!isIdle) this.#follow();
  }

  /** Waits until each server has connected or failed, but for none past 5 seconds from its start. */
  async settled(): Promise<void> {
    await Promise.all(this.#starting.values());
    for (const { name, state } of this.#servers.values()) {
      if (state === 'connecting') this.#warn(`The MCP server "${name}" is still connecting. Going on without it.`);
    }
    for (const { server, name, problem } of this.catalog()) {
      if (problem) this.#warn(`The tool "${name}" of "${server.name}" is left out. ${problem}`);
    }
  }

  catalog(): CatalogEntry[] {
    return (this.#catalog ??= buildCatalog([...this.#servers.values()], this.#config.current.disabledTools));
  }

  all(): McpServer[] {
    return [...this.#servers.values()];
  }

  withResources(): string[] {
    return [...this.#servers.values()].flatMap(({ name, hasResources }) => (hasResources ? name : [])).sort();
  }

  get(name: string): McpServer {
    const server = this.#servers.get(name);
    if (!server) throw new Error(`There is no MCP server "${name}" in the settings.`);
    return server;
  }

  status(): McpServerStatus[] {
    return [...this.#servers.keys()].sort().map((name) => statusOf(this.get(name), this.catalog()));
  }

  /** Tries settings that are not saved. */
  async test(name: string, settings: McpServerConfig): Promise<{ status: McpServerStatus; log: string }> {
    const owner = { ...this.#owner, signInAdvice: 'Save it, then sign in.', changed() {}, failed() {} };
    const server = new McpServer(name, { ...settings, disabled: false }, owner);
    this.#unlisted.add(server);
    await server.start();
    const status = statusOf(server, buildCatalog([server], []));
    await this.#retire(server);
    return { status, log: server.log };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#stopListening();
    clearImmediate(this.#announcement);
    await Promise.all([...this.#servers.values(), ...this.#unlisted].map((server) => server.stop()));
  }

  #follow(): void {
    const wanted = new Map(Object.entries(this.#config.current.mcp));
    const retired = new Map<string, Promise<void>>();
    for (const [name, server] of this.#servers) {
      const settings = wanted.get(name);
      if (settings && isDeepStrictEqual(this.#launchOf(settings), this.#launches.get(server)))
        server.settings = settings;
      else {
        this.#servers.delete(name);
        retired.set(name, this.#retire(server));
      }
    }
    for (const [name, settings] of wanted) {
      if (this.#servers.has(name)) continue;
      const server = new McpServer(name, settings, this.#owner, retired.get(name));
      this.#servers.set(name, server);
      this.#launches.set(server, this.#launchOf(settings));
      this.#starting.set(server, endsInTime(server.start(), { ms: SETTLE_MS }));
    }
    this.#changed();
  }

  #launchOf(settings: McpServerConfig): object {
    return { ...addressOf(settings), isHeldBack: isHeldBack(settings, this.#config) };
  }

  async #retire(server: McpServer): Promise<void> {
    this.#starting.delete(server);
    this.#unlisted.add(server);
    await server.stop();
    this.#unlisted.delete(server);
  }

  #changed(): void {
    this.#catalog = undefined;
    if (this.#isClosed || !this.#context.capabilities.showsProject) return;
    clearImmediate(this.#announcement);
    this.#announcement = setImmediate(() => this.#context.emit('mcp.changed', this.status()));
  }

  /** Only without a window, whose status bar shows the same. */
  #warn(message: string): void {
    if (this.#context.capabilities.showsProject || this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#context.warn(message.trim());
  }
}

function describeFailure({ name, state, error, log, status }: McpServer): string {
  if (state === 'untrusted') return `The MCP server "${name}" was not started. ${error} Pass --trust to start it.`;
  const hint = status.startedOutside ? ' It was started outside the project; --trust starts it inside.' : '';
  return `The MCP server "${name}" failed. ${error}${hint}\n${tailOf(log, 1000)}`;
}

function statusOf(server: McpServer, catalog: CatalogEntry[]): McpServerStatus {
  const tools = catalog
    .filter((entry) => entry.server === server)
    .map(({ name, fullName, description, enabled, problem }) => ({ name, fullName, description, enabled, problem }));
  return { ...server.status, tools };
}
