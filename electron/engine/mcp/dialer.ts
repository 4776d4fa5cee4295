import type { WorkspaceContext } from '../../base/context.ts';
import { rememberNamedSecrets, rememberSecret, rememberSecretHeaders } from '../../base/known-secrets.ts';
import { expandHome } from '../../base/paths.ts';
import { beforeTrust, followsProject, type Invocation } from '../../base/untrusted-launch.ts';
import type { ConfigSource, McpServerConfig } from '../config/config.ts';
import { formatOf } from '../config/lookup.ts';
import type { Challenge, Connection, ConnectionEvents } from './connection.ts';
import { Credentials } from './credentials.ts';

/** What decides how a server is reached. A change to anything else needs no new connection. */
export const addressOf = ({ type, command, args, env, url, headers, timeoutSeconds, disabled }: McpServerConfig) => ({
  type,
  command,
  args,
  env,
  url,
  headers,
  timeoutSeconds,
  disabled,
});

export const isLocal = ({ type, command }: McpServerConfig): boolean => (type ? type === 'stdio' : Boolean(command));

/** The project's own entries are in use only once the user has trusted them. */
export const isHeldBack = (settings: McpServerConfig, config: ConfigSource): boolean =>
  isLocal(settings) && settings.origin.scope !== 'project' && !config.trustsPrograms;

/** Turns an entry of crush.json into a connection. The SDK is loaded here, on first need. */
export class Dialer {
  readonly #context: WorkspaceContext;
  readonly #config: ConfigSource;

  constructor(context: WorkspaceContext, config: ConfigSource) {
    this.#context = context;
    this.#config = config;
  }

  connect(settings: McpServerConfig, events: ConnectionEvents, signal: AbortSignal): Promise<Connection> {
    return isLocal(settings) ? this.#start(settings, events, signal) : this.#reach(settings, events, signal);
  }

  /** Opens the browser, so only a request of the user's leads here. */
  async signIn(settings: McpServerConfig, challenge: Challenge, cancel: AbortSignal): Promise<void> {
    const { secrets, openUrl } = this.#context.capabilities;
    if (!secrets || !openUrl) throw new Error('Signing in needs the window.');
    const { clientId, clientSecret, callbackPort } = settings.oauth ?? {};
    const client = clientId && {
      client_id: await this.#config.expand(clientId),
      client_secret: clientSecret && rememberSecret(await this.#config.expand(clientSecret)),
    };
    const url = await this.#urlOf(settings);
    const [{ authorize }, { CRUSH_PORTS, listenForCode }] = await Promise.all([
      import('./sdk/oauth.ts'),
      import('./callback.ts'),
    ]);
    const http = await this.#httpClient();
    const finished = new AbortController();
    const signal = AbortSignal.any([cancel, finished.signal]);
    try {
      const grant = await authorize({
        url,
        challenge,
        client: client || undefined,
        callback: await listenForCode(callbackPort ? [callbackPort] : [...(client ? CRUSH_PORTS : []), 0], signal),
        fetch: http.fetch,
        openInBrowser: openUrl,
        signal,
      });
      await new Credentials(secrets, url).write(grant);
    } finally {
      finished.abort();
      await http.close();
    }
  }

  async signOut(settings: McpServerConfig): Promise<void> {
    await this.#credentialsFor(await this.#urlOf(settings))?.delete();
  }

  async #start(settings: McpServerConfig, events: ConnectionEvents, signal: AbortSignal): Promise<Connection> {
    if (!settings.command) throw new Error('Its entry has no "command".');
    const [{ spawnServer }, command, args, inherited, own] = await Promise.all([
      import('../terminal/spawn-server.ts'),
      this.#expand(settings, settings.command).then(expandHome),
      Promise.all(settings.args.map((argument) => this.#expandBraces(argument))),
      this.#context.environment(),
      this.#expandValues(settings, settings.env),
    ]);
    signal.throwIfAborted();
    const wanted = { command, args, cwd: this.#context.root, env: { ...inherited, ...own } };
    const call = isHeldBack(settings, this.#config) ? this.#beforeTrust(settings, wanted) : wanted;
    if (call.cwd !== wanted.cwd) events.startsOutside();
    const server = await spawnServer(call.command, call.args, {
      ...call,
      onFlood: (complaint) => this.#context.warn(`The MCP server \`${settings.command}\` ${complaint}`),
    });
    server.child.stderr.on('data', (text: string) => events.log(text));
    try {
      // The server boots while the SDK loads.
      const { connectStdio } = await import('./sdk/stdio.ts');
      return await connectStdio(server, events, signal);
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  #beforeTrust(settings: McpServerConfig, wanted: Invocation): Invocation {
    const relative = (word: string, written = '') => (followsProject(written) ? word.replace(wanted.cwd, '.') : word);
    const command = relative(wanted.command, settings.command);
    const args = wanted.args.map((argument, at) => relative(argument, settings.args[at]));
    // Called only so that it throws: `${PWD}/server.js` is the project's code just as `./server.js` is.
    beforeTrust({ ...wanted, command, args }, this.#context);
    return beforeTrust(wanted, this.#context);
  }

  async #reach(settings: McpServerConfig, events: ConnectionEvents, signal: AbortSignal): Promise<Connection> {
    const [{ connectHttp }, url, headers] = await Promise.all([
      import('./sdk/http.ts'),
      this.#urlOf(settings),
      this.#expandValues(settings, settings.headers),
    ]);
    rememberSecretHeaders(headers, settings.headers);
    // The error of `Headers` would quote the value.
    const unfit = Object.entries(headers).find(([, value]) => /[^\t -\xff]/.test(value.trim()));
    if (unfit) throw new Error(`The header "${unfit[0]}" holds a character that HTTP cannot carry.`);
    const http = await this.#httpClient();
    const type = settings.type === 'sse' ? 'sse' : undefined;
    try {
      const target = { url, type, headers, fetch: http.fetch, credentials: this.#credentialsFor(url) } as const;
      const connection = await connectHttp(target, events, signal);
      return { ...connection, close: () => connection.close().finally(() => http.close()) };
    } catch (error) {
      await http.close();
      throw error;
    }
  }

  async #httpClient() {
    const { createHttpClient } = await import('../../base/http.ts');
    return createHttpClient(await this.#context.environment());
  }

  #credentialsFor(url: URL): Credentials | undefined {
    const { secrets } = this.#context.capabilities;
    return secrets && new Credentials(secrets, url);
  }

  async #urlOf(settings: McpServerConfig): Promise<URL> {
    if (!settings.url) throw new Error(`Its entry has no ${settings.type ? '"url"' : '"command" and no "url"'}.`);
    const url = URL.parse(await this.#expandBraces(settings.url));
    if (!url || !/^https?:$/.test(url.protocol)) throw new Error('Its "url" must start with http:// or https://.');
    if (url.username || url.password) throw new Error('Its "url" holds a password. Use an Authorization header.');
    return url;
  }

  /** In .mcp.json, `pa$word` and `$(x)` are plain text. */
  #expand({ origin }: McpServerConfig, value: string): Promise<string> {
    return formatOf(origin.file) === '.mcp.json' ? this.#expandBraces(value) : this.#config.expand(value);
  }

  async #expandValues(settings: McpServerConfig, values: Record<string, string>): Promise<Record<string, string>> {
    const pairs = Object.entries(values).map(
      async ([name, value]) => [name, await this.#expand(settings, value)] as const,
    );
    const expanded = Object.fromEntries(await Promise.all(pairs));
    rememberNamedSecrets(expanded);
    return expanded;
  }

  /** In an argument or a URL, a bare `$` is often meant for the server. Only `${NAME}` is expanded there. */
  async #expandBraces(value: string): Promise<string> {
    const pieces = value.split(/(\$\{\w+(?::-[^$}]*)?\})/);
    const expanded = pieces.map(async (piece, index) => (index % 2 ? this.#config.expand(piece) : piece));
    return (await Promise.all(expanded)).join('');
  }
}
