// Untried: this has never run on macOS. Seatbelt cannot give a chat a loopback of its own, so the ports on which the
// user's programs listen when a command starts are closed to it, and it has to ask for the outside to reach one.
import { execFile } from 'node:child_process';
import type { Server } from 'node:net';
import { promisify } from 'node:util';
import { logFailure } from '../../base/log.ts';
import type { Confinement, Substitute } from './confinement.ts';
import { createProxy, portOf } from './network/proxy.ts';
import { connectToLoopback, ownSockets } from './network/sockets.ts';
import { Traffic, type Visitor } from './network/traffic.ts';
import { SANDBOX_EXEC, seatbeltArguments } from './seatbelt.ts';
import type { Session, SessionSetting } from './session.ts';

const CONNECTION_FAILED = /EPERM|operation not permitted|connection refused|ECONNREFUSED/i;

const run = async (program: string, ...options: string[]) => (await promisify(execFile)(program, options)).stdout;

/** From lines of netstat, such as `tcp4 0 0 127.0.0.1.5432 *.* LISTEN`, or of lsof, such as `n*:3000`. */
export const portsIn = (listing: string): Set<number> =>
  new Set(
    [...listing.matchAll(/^tcp.*\.(\d+) +\*\.\* +LISTEN|^n.*:(\d+)$/gm)].map(([, one, other]) => Number(one ?? other)),
  );

export class MacSession implements Session {
  readonly proxyPort: number;
  readonly layered = [];
  readonly isBroken = false;
  readonly #setting: SessionSetting;
  readonly #listener: Server;
  readonly #closedPorts = new WeakMap<Visitor, number[]>();

  private constructor(setting: SessionSetting, listener: Server) {
    this.#setting = setting;
    this.#listener = listener;
    this.proxyPort = portOf(listener);
    const traffic = new Traffic({
      ...setting,
      ownerOf: () => Promise.resolve(undefined),
      reachChats: async (port) => ((await this.serves(port)) ? connectToLoopback(ownSockets, port) : undefined),
    });
    const proxy = createProxy((...request) => traffic.route(...request));
    listener
      .on('connection', (client) => proxy.emit('connection', client))
      .on('error', logFailure("The sandbox's proxy"));
  }

  static async open(setting: SessionSetting): Promise<MacSession> {
    return new MacSession(setting, await ownSockets.listen('127.0.0.1', 0));
  }

  async wrap(confinement: Confinement, files: Substitute[], visitor: Visitor) {
    const [listing, chats] = await Promise.all([run('/usr/sbin/netstat', '-an', '-p', 'tcp'), this.#chatsPorts()]);
    const closed: number[] = [];
    for (const port of portsIn(listing).difference(chats.add(this.proxyPort))) {
      const connection = { host: 'localhost', port, isRegistry: false };
      if (!(await visitor.command.connections?.isAllowed(connection))) closed.push(port);
    }
    this.#closedPorts.set(visitor, closed);
    const copyOf = (name: string) => files.find(({ source }) => source.endsWith(name))?.source;
    const [npmrc, maven] = [copyOf('.npmrc'), copyOf('settings.xml')];
    return {
      wrapper: [SANDBOX_EXEC, ...seatbeltArguments(confinement, closed)],
      env: {
        TMPDIR: this.#setting.temp,
        ...(npmrc && { npm_config_userconfig: npmrc }),
        ...(maven && { MAVEN_ARGS: `-s ${maven}` }),
      },
    };
  }

  async serves(port: number): Promise<boolean> {
    return (await this.#chatsPorts()).has(port);
  }

  explainPorts(visitor: Visitor, output: string): void {
    const ports = this.#closedPorts.get(visitor) ?? [];
    if (ports.length === 0 || !CONNECTION_FAILED.test(output)) return;
    visitor.note(
      `The user's own servers are closed to the sandbox (ports ${ports.join(', ')}). To reach one, ask with outside_sandbox.`,
    );
  }

  close(): Promise<void> {
    this.#listener.close();
    return Promise.resolve();
  }

  async #chatsPorts(): Promise<Set<number>> {
    const pids = (await Promise.all([...this.#setting.visitors].map(({ command }) => command.members()))).flat();
    if (pids.length === 0) return new Set();
    // lsof fails when it finds nothing, and also when one process of several has ended.
    const listing = await run('/usr/sbin/lsof', '-nPa', '-iTCP', '-sTCP:LISTEN', '-Fn', '-p', pids.join()).catch(
      ({ stdout }: { stdout?: string }) => stdout ?? '',
    );
    return portsIn(listing);
  }
}
