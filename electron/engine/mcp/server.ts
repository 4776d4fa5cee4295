import type { McpServerStatus } from '#shared/mcp.ts';
import { ellipsize, messageOf, tailOf } from '#shared/text.ts';
import { type Deadline, withTimeout } from '../../base/timeout.ts';
import { WaitsForTrust } from '../../base/untrusted-launch.ts';
import type { McpServerConfig } from '../config/config.ts';
import {
  type Challenge,
  type Connection,
  type RemoteTool,
  type RequestOptions,
  SessionExpired,
  SignInRequired,
  VisitRequired,
} from './connection.ts';
import { type Dialer, isLocal } from './dialer.ts';
import { InputRequests } from './input-requests.ts';
import { McpSession, type SessionEvents } from './session.ts';

const MAX_LOG_LENGTH = 16_000;
const MAX_RESTARTS = 3;
const RESTART_WINDOW_MS = 60_000;
const SIGN_IN_SECONDS = 300;
/** A call ends after this long without an answer or progress, unless the entry's `timeout` is longer. */
const SILENCE_SECONDS = 120;
const CALL_SECONDS = 3600;

export interface ServerOwner {
  dialer: Dialer;
  showsForms: boolean;
  /** What to tell a user who has to sign in. */
  signInAdvice: string;
  changed(): void;
  failed(server: McpServer): void;
}

type Send<Result> = (connection: Connection, options: RequestOptions) => Promise<Result>;

/** One configured server, across its connections. */
export class McpServer {
  readonly name: string;
  settings: McpServerConfig;
  state: McpServerStatus['state'] = 'disabled';
  error?: string;
  /** The last known. They stay through a restart or a failure, so that a call can say what went wrong. */
  tools: RemoteTool[] = [];
  hasResources = false;
  instructions = '';
  /** The end of its stderr. */
  log = '';
  readonly #owner: ServerOwner;
  readonly #input: InputRequests;
  #session?: McpSession;
  #closing: Promise<unknown>;
  #restarts: number[] = [];
  #isStopped = false;
  #isSignedIn = false;
  #startedOutside = false;
  #challenge?: Challenge;
  #signingIn?: AbortController;

  /** `previous` is the end of the server that this one replaces. */
  constructor(name: string, settings: McpServerConfig, owner: ServerOwner, previous = Promise.resolve()) {
    this.#closing = previous;
    this.name = name;
    this.settings = settings;
    this.#owner = owner;
    this.#input = new InputRequests(name);
  }

  get status(): Omit<McpServerStatus, 'tools'> {
    const { name, state, error, hasResources, settings } = this;
    const target = (isLocal(settings) ? settings.command : URL.parse(settings.url ?? '')?.host) ?? '';
    const signIn = this.#signingIn ? 'waiting' : this.#challenge ? 'needed' : this.#isSignedIn ? 'done' : undefined;
    const { scope } = settings.origin;
    return { name, state, signIn, target, scope, error, hasResources, startedOutside: this.#startedOutside };
  }

  /** Connects afresh. Settles, and never rejects, when that has worked or failed. */
  start(): Promise<void> {
    this.#restarts = [];
    this.log = '';
    return this.settings.disabled || this.#isStopped ? Promise.resolve() : this.#connect('It was restarted.');
  }

  /** Stops the server, which cannot be started again. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.cancelSignIn();
    this.#end('It was stopped.');
    this.state = 'disabled';
    await this.#closing;
  }

  /** Sends one request within the deadlines, which wait for a user who is asked. A failed server is given another try. */
  async request<Result>(send: Send<Result>, { signal: stop, onProgress, ask }: RequestOptions): Promise<Result> {
    const silence = Math.max(SILENCE_SECONDS, this.settings.timeoutSeconds ?? 0);
    const attempt = async (whole: Deadline, mayRepeat: boolean): Promise<Result> => {
      if (this.state === 'failed' && this.#mayRestart()) void this.#connect('It was restarted.');
      const session = this.#session;
      if (!session) throw new Error(this.error ?? 'It is disabled.');
      const connection = await session.ready;
      try {
        return await withTimeout(
          (deadline) => {
            const work = () =>
              send(connection, {
                signal: deadline.signal,
                onProgress: (update) => (deadline.extend(), onProgress?.(update)),
              });
            const holdFor = (reply: Promise<unknown>) => [deadline, whole].forEach((each) => each.holdFor(reply));
            return ask ? this.#input.during({ ask, stop, holdFor }, work) : work();
          },
          { ms: silence * 1000, signal: AbortSignal.any([whole.signal, session.signal]) },
        );
      } catch (error) {
        if (error instanceof VisitRequired && ask && mayRepeat) {
          const visit = this.#input.visit(error, ask, whole.signal);
          whole.holdFor(visit);
          return visit.then(() => attempt(whole, false));
        }
        if (!(error instanceof SessionExpired && mayRepeat)) throw error;
        if (session === this.#session) this.#recover(error.message);
        return attempt(whole, false);
      }
    };
    try {
      return await withTimeout((whole) => attempt(whole, true), {
        ms: Math.max(CALL_SECONDS, silence) * 1000,
        signal: stop,
      });
    } catch (error) {
      stop.throwIfAborted();
      throw new Error(`The MCP server "${this.name}" failed. ${this.#note(error)}`, { cause: error });
    }
  }

  /** Resolves quietly when it is cancelled. */
  async signIn(): Promise<void> {
    this.cancelSignIn();
    const cancel = (this.#signingIn = new AbortController());
    this.#owner.changed();
    try {
      await withTimeout(({ signal }) => this.#owner.dialer.signIn(this.settings, this.#challenge ?? {}, signal), {
        ms: SIGN_IN_SECONDS * 1000,
        signal: cancel.signal,
      });
    } catch (error) {
      if (cancel.signal.aborted) return;
      throw new Error(`Could not sign in to "${this.name}". ${ellipsize(messageOf(error), 500)}`, { cause: error });
    } finally {
      if (this.#signingIn === cancel) this.#signingIn = undefined;
      this.#owner.changed();
    }
    await this.start();
  }

  cancelSignIn(): void {
    this.#signingIn?.abort();
  }

  async signOut(): Promise<void> {
    await this.#owner.dialer.signOut(this.settings);
    this.tools = [];
    this.hasResources = this.#isSignedIn = false;
    await this.start();
  }

  async #connect(whyPreviousEnded: string): Promise<void> {
    this.#end(whyPreviousEnded);
    const events: SessionEvents = {
      log: (text) => (this.log = tailOf(this.log + text, MAX_LOG_LENGTH)),
      startsOutside: () => (this.#startedOutside = true),
      takesForms: this.#owner.showsForms,
      ask: (form, signal) => this.#input.ask(form, signal),
      visited: (id) => this.#input.visited(id),
      lost: (reason) => this.#recover(reason),
      listed: (tools) => {
        this.tools = tools;
        this.#owner.changed();
      },
    };
    const session = new McpSession(this.#owner.dialer, this.settings, events, this.#closing);
    this.#session = session;
    this.#challenge = undefined;
    this.#become('connecting');
    try {
      const connection = await session.ready;
      if (session !== this.#session) return;
      this.hasResources = connection.hasResources;
      this.instructions = connection.instructions;
      this.#isSignedIn = connection.signedIn;
      this.#become('connected');
    } catch (error) {
      if (session === this.#session)
        this.#fail(this.#note(error), error instanceof WaitsForTrust ? 'untrusted' : 'failed');
    }
  }

  #recover(reason: string): void {
    if (this.#mayRestart()) void this.#connect(reason);
    else this.#fail(`${reason} It was restarted ${MAX_RESTARTS} times within a minute already.`);
  }

  #mayRestart(): boolean {
    const now = performance.now();
    this.#restarts = this.#restarts.filter((time) => now - time < RESTART_WINDOW_MS);
    return this.#restarts.length < MAX_RESTARTS && this.#restarts.push(now) > 0;
  }

  /** Returns the message for a failure, and remembers a demand to sign in. */
  #note(error: unknown): string {
    if (!(error instanceof SignInRequired)) return ellipsize(messageOf(error), 2000);
    this.#challenge = error.challenge;
    this.#owner.changed();
    return `${error.message} ${this.#owner.signInAdvice}`;
  }

  #fail(reason: string, state: 'failed' | 'untrusted' = 'failed'): void {
    this.#end(reason);
    this.#become(state, reason);
    this.#owner.failed(this);
  }

  #end(reason: string): void {
    this.#closing = Promise.all([this.#closing, this.#session?.close(reason)]);
    this.#session = undefined;
  }

  #become(state: McpServerStatus['state'], error?: string): void {
    this.state = state;
    this.error = error;
    this.#owner.changed();
  }
}
