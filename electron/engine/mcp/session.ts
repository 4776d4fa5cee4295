import { logFailure } from '../../base/log.ts';
import { type Limits, withTimeout } from '../../base/timeout.ts';
import type { McpServerConfig } from '../config/config.ts';
import type { Connection, ConnectionEvents, RemoteTool } from './connection.ts';
import type { Dialer } from './dialer.ts';

const CONNECT_SECONDS = 30;
/** A burst of changes to the list costs one more listing. */
const RELIST_MS = 100;

export interface SessionEvents extends Omit<ConnectionEvents, 'toolsChanged'> {
  listed(tools: RemoteTool[]): void;
}

/** One connection, from the attempt to its end. It sends no events once it is closed. */
export class McpSession {
  /** Settles once the tools are listed. */
  readonly ready: Promise<Connection>;
  readonly #closed = new AbortController();
  readonly #events: SessionEvents;
  readonly #limits: Limits;
  #dialing?: Promise<Connection>;
  #isReady = false;
  #listIsStale = false;

  /** It waits for `previous` to end, which may hold a port or a lock. */
  constructor(dialer: Dialer, settings: McpServerConfig, events: SessionEvents, previous: Promise<unknown>) {
    this.#events = events;
    this.#limits = { ms: (settings.timeoutSeconds || CONNECT_SECONDS) * 1000, signal: this.signal };
    const forwarded: ConnectionEvents = {
      ...events,
      toolsChanged: () => this.#listAgain(),
      // Before that, the loss makes `ready` fail.
      lost: (reason) => this.#isReady && !this.signal.aborted && events.lost(reason),
    };
    this.ready = withTimeout(async ({ signal }) => {
      await previous;
      signal.throwIfAborted();
      const connection = await (this.#dialing = dialer.connect(settings, forwarded, signal));
      await this.#list(connection, signal);
      this.#isReady = true;
      return connection;
    }, this.#limits);
  }

  /** Aborts when the session closes, with the reason. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  async close(reason: string): Promise<void> {
    this.#closed.abort(new Error(reason));
    // A failure to connect is reported through `ready`.
    const connection = await this.#dialing?.catch(() => undefined);
    await connection?.close().catch(logFailure('Closing an MCP connection'));
  }

  async #list(connection: Connection, signal: AbortSignal): Promise<void> {
    const tools = await connection.listTools({ signal });
    signal.throwIfAborted();
    this.#events.listed(tools);
  }

  #listAgain(): void {
    if (this.#listIsStale) return;
    this.#listIsStale = true;
    const relist = async () => {
      const connection = await this.ready;
      this.#listIsStale = false;
      await withTimeout(({ signal }) => this.#list(connection, signal), this.#limits);
    };
    // On failure the last list stands.
    setTimeout(() => void relist().catch(logFailure('Listing the tools of an MCP server again')), RELIST_MS).unref();
  }
}
