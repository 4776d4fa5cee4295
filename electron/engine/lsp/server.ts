import type { LspServerStatus } from '#shared/api/lsp.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { ellipsize, messageOf, tailOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { rememberNamedSecrets } from '../../base/known-secrets.ts';
import { displayPath } from '../../base/paths.ts';
import { type Deadline, TimeoutError, withTimeout } from '../../base/timeout.ts';
import { WaitsForTrust } from '../../base/untrusted-launch.ts';
import type { ConfigSource } from '../config/config.ts';
import { type ServerProcess, spawnServer } from '../terminal/spawn-server.ts';
import { Connection } from './connection.ts';
import { CannotStart, type Launch, planLaunch, type Surroundings } from './launch.ts';
import type { Route } from './routing.ts';
import { LspSession } from './session.ts';

const MAX_OPEN_FILES = 30;
const MAX_CRASHES = 3;
const CRASH_MEMORY_MS = 5 * 60_000;
const MAX_LOG_LENGTH = 50_000;
const START_SECONDS = 30;
const MAX_START_SECONDS = 3600;
/** How much less is waited for a server that let the last such wait run out. */
const IMPATIENCE = 5;

export type Failure = { state: Extract<DiagnosticsReport['state'], 'timed-out' | 'unavailable'>; reason: string };
export type Outcome<Value> = { state: 'fresh'; value: Value } | Failure;

interface Running {
  launchKey: string;
  process: ServerProcess;
  ended: AbortController;
  session?: LspSession;
}

/** One server's life: started on need, replaced when its launch changes, restarted a few times. */
export class Server {
  readonly route: Route;
  status: LspServerStatus;
  log = '';
  readonly #context: WorkspaceContext;
  readonly #config: ConfigSource;
  readonly #onStatus: () => void;
  readonly #closed = new AbortController();
  #running: Running | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #expanded: Pick<Surroundings, 'command' | 'configuredEnv'> | undefined;
  #crashes: { at: number; launchKey: string }[] = [];
  #missedWaitMs = 0;
  #users = 0;
  /** The files that the agent works on, the least recently used first. They outlast a restart. */
  openPaths: string[] = [];

  constructor(id: string, route: Route, context: WorkspaceContext, config: ConfigSource, onStatus: () => void) {
    this.route = route;
    this.#context = context;
    this.#config = config;
    this.#onStatus = onStatus;
    this.status = {
      id,
      name: route.spec.name,
      folder: displayPath(context.root, route.root),
      state: 'stopped',
      detail: '',
    };
  }

  get isIdle(): boolean {
    return this.#users === 0;
  }

  /** Has these files open from the next use on. */
  keepOpen(paths: string[]): void {
    const others = this.openPaths.filter((path) => !paths.includes(path));
    this.openPaths = [...others, ...paths].slice(-MAX_OPEN_FILES);
  }

  /**
   * Gives `work` the server to itself, up to date with the disk, so that no caller sees another's overlay.
   * Never throws, and returns by the end of `waitMs`.
   */
  async use<Value>(
    waitMs: number,
    stop: AbortSignal,
    work: (session: LspSession, signal: AbortSignal) => Promise<Value>,
  ): Promise<Outcome<Value>> {
    const allowedMs = Math.ceil(waitMs <= this.#missedWaitMs ? waitMs / IMPATIENCE : waitMs);
    const askedAt = performance.now();
    const enqueue = ({ signal }: Deadline) => {
      const turn = this.#queue.then(() => this.#attempt(askedAt, signal, work));
      this.#users++;
      // A failure is reported to its own caller, below, and must not fail the next in line.
      this.#queue = turn.catch(() => {}).finally(() => this.#users--);
      return turn;
    };
    const { name } = this.status;
    try {
      const value = await withTimeout(enqueue, { ms: allowedMs, signal: AbortSignal.any([stop, this.#closed.signal]) });
      this.#missedWaitMs = 0;
      return { state: 'fresh', value };
    } catch (error) {
      if (stop.aborted || this.#closed.signal.aborted)
        return { state: 'unavailable', reason: 'The check was stopped.' };
      if (!(error instanceof TimeoutError))
        return {
          state: 'unavailable',
          reason: error instanceof CannotStart ? error.message : `${name}: ${ellipsize(messageOf(error), 300)}`,
        };
      this.#missedWaitMs = Math.max(this.#missedWaitMs, waitMs);
      const why =
        this.status.state === 'running'
          ? `did not answer within ${Math.round(allowedMs / 100) / 10} s`
          : 'is still starting';
      return { state: 'timed-out', reason: `${name} is not ready: it ${why}.` };
    }
  }

  /** Ends the process and forgets past crashes. The next use starts it again. */
  async stop(): Promise<void> {
    this.#crashes = [];
    this.#missedWaitMs = 0;
    this.#setStatus('stopped', 'It starts again when it is needed.');
    await this.#end();
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#end();
  }

  async #attempt<Value>(
    askedAt: number,
    wanted: AbortSignal,
    work: (session: LspSession, signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    for (let isRetry = false; ; isRetry = true) {
      wanted.throwIfAborted();
      const { session, ended } = await this.#start();
      try {
        await session.catchUp(this.openPaths, askedAt);
        return await work(session, AbortSignal.any([wanted, ended.signal]));
      } catch (error) {
        if (!ended.signal.aborted) throw error;
        if (!isRetry) continue;
        // One of the open files may be what kills it.
        this.openPaths = [];
        throw new CannotStart('failed', `${this.status.name} stopped before it answered.`);
      }
    }
  }

  async #plan(): Promise<Launch> {
    const config = this.#config;
    const { command, env = {} } = this.route.spec.configured ?? {};
    const expandEntry = async ([name, value]: [string, string]) => [name, await config.expand(value)] as const;
    this.#expanded ??= {
      command: command && (await config.expand(command)),
      configuredEnv: Object.fromEntries(await Promise.all(Object.entries(env).map(expandEntry))),
    };
    rememberNamedSecrets(this.#expanded.configuredEnv);
    const { root: project, dataDir } = this.#context;
    const around = { project, dataDir, env: await this.#context.environment(), ...this.#expanded };
    return planLaunch(this.route, { ...around, isTrusted: config.trustsPrograms });
  }

  async #start(): Promise<{ session: LspSession; ended: AbortController }> {
    try {
      const launch = await this.#plan();
      const launchKey = JSON.stringify(launch);
      const running = this.#running;
      if (running?.session && running.launchKey === launchKey)
        return { session: running.session, ended: running.ended };
      await this.#end();
      this.#crashes = this.#crashes.filter(
        (crash) => crash.launchKey === launchKey && performance.now() - crash.at < CRASH_MEMORY_MS,
      );
      if (this.#crashes.length >= MAX_CRASHES) throw new CannotStart('failed', this.status.detail);
      return await this.#spawn(launch, launchKey);
    } catch (error) {
      await this.#end();
      const failure =
        error instanceof CannotStart
          ? error
          : error instanceof WaitsForTrust
            ? new CannotStart('untrusted', error.message)
            : new CannotStart('failed', `${this.status.name} could not start: ${messageOf(error)}`);
      this.#setStatus(failure.state, failure.message);
      throw failure;
    }
  }

  async #spawn(launch: Launch, launchKey: string) {
    const { root, spec } = this.route;
    this.#closed.signal.throwIfAborted();
    this.#setStatus('starting', launch.label);
    this.#record(`Starting ${[launch.command, ...launch.args].join(' ')}\n`);
    const process = await spawnServer(launch.command, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      onFlood: (complaint) => this.#context.warn(`The language server ${this.status.name} ${complaint}`),
    });
    const running: Running = { launchKey, process, ended: new AbortController() };
    this.#running = running;
    process.child.stderr.on('data', (text: string) => this.#record(text));
    process.child.once('close', (code, signal) =>
      this.#crashed(running, signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
    const connection = new Connection(process, launch, root, (text) => this.#record(text));
    const session = new LspSession(connection, this.route, this.#context.root, running.ended.signal);
    const seconds = Math.min(spec.configured?.timeoutSeconds || START_SECONDS, MAX_START_SECONDS);
    const limits = { ms: seconds * 1000, signal: AbortSignal.any([running.ended.signal, this.#closed.signal]) };
    try {
      await session.markStart();
      await withTimeout(({ signal }) => connection.initialize(signal), limits);
    } catch (error) {
      this.#crashed(
        running,
        error instanceof TimeoutError
          ? `did not start within ${seconds} s`
          : `could not start (${ellipsize(messageOf(error), 200)})`,
      );
      await process.stop();
      throw new CannotStart(this.status.state, this.status.detail);
    }
    this.#missedWaitMs = 0;
    running.session = session;
    if (this.#running === running) this.#setStatus('running', launch.label);
    return { session, ended: running.ended };
  }

  #crashed(running: Running, how: string): void {
    if (this.#running !== running) return;
    this.#running = undefined;
    running.ended.abort();
    this.#crashes.push({ at: performance.now(), launchKey: running.launchKey });
    const lastWords = running.process
      .stderr()
      .split('\n')
      .findLast((line) => /error/i.test(line));
    const end = this.#crashes.length >= MAX_CRASHES ? ` It failed ${MAX_CRASHES} times, so it is left stopped.` : '';
    this.#record(`The server ${how}.\n`);
    this.#setStatus(
      'failed',
      `${this.status.name} ${how}${lastWords ? `: ${ellipsize(lastWords.trim().replace(/\.$/, ''), 200)}` : ''}.${end}`,
    );
  }

  async #end(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    running?.ended.abort();
    await running?.process.stop();
    await running?.process.exited;
  }

  #record(text: string): void {
    this.log = tailOf(this.log + text, MAX_LOG_LENGTH);
  }

  #setStatus(state: LspServerStatus['state'], detail: string): void {
    if (state === this.status.state && detail === this.status.detail) return;
    // rustup puts a stand-in on the PATH, which fails at once when the server is not installed.
    const mayBeMissing = state === 'missing' || (state === 'failed' && this.route.spec.family === 'rust-analyzer');
    this.status = { ...this.status, state, detail, install: mayBeMissing ? this.route.spec.install : undefined };
    this.#onStatus();
  }
}
