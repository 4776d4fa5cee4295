import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Environment, WorkspaceContext } from '../../base/context.ts';
import type { EnclosedCommand, Enclosure } from '../../base/enclosure.ts';
import { chatTempDirectory, userFolders } from '../../base/locations.ts';
import { logFailure } from '../../base/log.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { CacheStore } from './cache-store.ts';
import { cachesOf, type Redirection } from './caches.ts';
import type { Confinement } from './confinement.ts';
import { LinuxSession } from './linux-session.ts';
import { MacSession } from './mac-session.ts';
import { proxyRedirection } from './network/proxy.ts';
import { Visitor } from './network/traffic.ts';
import { packageSettings } from './package-settings.ts';
import type { Platform } from './platform.ts';
import type { Session } from './session.ts';

/** With no command left, a session holds nothing that the next one would miss. */
const IDLE_MS = 120_000;

/** Java reads few variables, so Maven and Gradle get its options through their own. */
function variablesOf(redirections: Redirection[], env: Environment): Environment {
  const options = redirections.flatMap(({ javaOptions = [] }) => javaOptions);
  const java = ['MAVEN_OPTS', 'GRADLE_OPTS'].map(
    (name) => [name, [env[name] ?? [], options].flat().join(' ')] as const,
  );
  return Object.fromEntries([...redirections.flatMap(({ variables }) => Object.entries(variables)), ...java]);
}

/** One chat's sandbox. Its commands share /tmp, loopback and processes, and each has mounts of its own. */
export class ChatSandbox {
  readonly #context: WorkspaceContext;
  readonly #platform: Platform;
  readonly #temp: string;
  readonly #visitors = new Set<Visitor>();
  #store: CacheStore | undefined;
  #toolFolder: string | undefined;
  #session: Promise<Session> | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(context: WorkspaceContext, chatId: string, platform: Platform) {
    this.#context = context;
    this.#platform = platform;
    this.#temp = resolvePath('/', chatTempDirectory(context.dataDir, chatId));
  }

  /** Read-only inside, at the same path, which is short enough for a socket. Its `bin` comes first on the PATH. */
  get toolFolder(): string {
    if (!this.#toolFolder) {
      this.#toolFolder = realpathSync(mkdtempSync(join(tmpdir(), 'lathe-')));
      mkdirSync(join(this.#toolFolder, 'bin'));
    }
    return this.#toolFolder;
  }

  /** Makes a place for one more command. */
  async enter(confinement: Confinement, command: EnclosedCommand): Promise<Enclosure> {
    const visitor = new Visitor(command);
    this.#visitors.add(visitor);
    clearTimeout(this.#idleTimer);
    try {
      const env = await this.#context.environment();
      const session = await this.#liveSession(env);
      return {
        ...(await this.#wrap(session, confinement, visitor, env)),
        takeNotes(output) {
          session.explainPorts(visitor, output);
          return Promise.resolve(visitor.takeNotes());
        },
        close: () => this.#leave(visitor),
      };
    } catch (error) {
      this.#leave(visitor);
      throw error;
    }
  }

  /** Whether this port of the user's loopback leads to a server that the chat started. */
  async serves(port: number): Promise<boolean> {
    return this.#visitors.size > 0 && Boolean(await (await this.#session)?.serves(port));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#endSession();
    if (this.#toolFolder) await rm(this.#toolFolder, { recursive: true, force: true });
  }

  get #caches(): CacheStore {
    if (!this.#store) {
      this.#store = new CacheStore(resolvePath('/', this.#context.dataDir), this.#context.projectRoot);
      mkdirSync(this.#temp, { recursive: true, mode: 0o700 });
      utimesSync(this.#temp, new Date(), new Date());
      this.#store.prune().catch(logFailure('Removing old caches'));
    }
    return this.#store;
  }

  async #wrap(session: Session, asked: Confinement, visitor: Visitor, env: Environment) {
    const { toolFolder } = this;
    const { own } = this.#caches;
    for (const folder of [this.#temp, own]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const confinement = {
      ...asked,
      writable: [...asked.writable, this.#temp, own],
      readOnly: [...asked.readOnly, toolFolder],
    };
    const files = [...packageSettings(userFolders(env).home, toolFolder), ...(asked.substitutes ?? [])];
    const { wrapper, env: added } = await session.wrap(confinement, files, visitor);
    const isUsable = (path: string) => [...session.layered, ...asked.writable].some((folder) => isInside(folder, path));
    const redirected = cachesOf(env).flatMap(({ path, redirect }) =>
      isUsable(path) ? [] : redirect(this.#withoutSpaces(own)),
    );
    const variables = variablesOf([...redirected, proxyRedirection(session.proxyPort)], env);
    const PATH = [join(toolFolder, 'bin'), env.PATH].join(delimiter);
    // The cache and the project are on different mounts, which uv would warn of each time.
    return { wrapper, env: { UV_LINK_MODE: 'copy', ...variables, ...added, PATH } };
  }

  /** Maven splits its options at spaces, and Lathe's data folder on macOS has one. */
  #withoutSpaces(folder: string): string {
    if (!/\s/.test(folder)) return folder;
    const link = join(this.toolFolder, 'caches');
    if (!existsSync(link)) symlinkSync(folder, link);
    return link;
  }

  async #liveSession(env: Environment): Promise<Session> {
    if (this.#isClosed) throw new Error('The project is closed.');
    const opening = (this.#session ??= this.#open(env));
    const session = await opening.catch((error: unknown) => {
      if (this.#session === opening) this.#session = undefined;
      throw error;
    });
    if (!session.isBroken) return session;
    if (this.#session === opening) await this.#endSession();
    return this.#liveSession(env);
  }

  #open(env: Environment): Promise<Session> {
    const { programs } = this.#platform;
    const existing = [...new Set(cachesOf(env).map(({ path }) => path))].filter(existsSync);
    const caches = existing.filter((path) => !existing.some((other) => other !== path && isInside(other, path)));
    const setting = {
      env,
      temp: this.#temp,
      toolFolder: this.toolFolder,
      store: this.#caches,
      caches,
      visitors: this.#visitors,
    };
    return programs ? LinuxSession.open({ ...setting, programs }) : MacSession.open(setting);
  }

  #leave(visitor: Visitor): void {
    visitor.ended.abort();
    if (!this.#visitors.delete(visitor) || this.#visitors.size > 0) return;
    this.#idleTimer = setTimeout(() => void this.#endSession(), IDLE_MS).unref();
  }

  async #endSession(): Promise<void> {
    const opening = this.#session;
    this.#session = undefined;
    clearTimeout(this.#idleTimer);
    await opening?.then((session) => session.close()).catch(logFailure('Closing a sandbox'));
  }
}
