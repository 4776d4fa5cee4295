import type { Socket as UdpSocket } from 'node:dgram';
import { existsSync, writeFileSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { logFailure } from '../../base/log.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { bubblewrapArguments, PRIVATE_FOLDERS } from './bubblewrap.ts';
import type { Confinement, Substitute } from './confinement.ts';
import { Namespaces, type Programs } from './namespaces.ts';
import { NAME_SERVER, NameServer } from './network/name-server.ts';
import { PortBridge } from './network/port-bridge.ts';
import { createProxy, portOf } from './network/proxy.ts';
import { Relay } from './network/relay.ts';
import { holdsSocket, socketFiles, socketName } from './network/socket-table.ts';
import { connectToLoopback } from './network/sockets.ts';
import { Traffic, type Visitor } from './network/traffic.ts';
import { Unrouted } from './network/unrouted.ts';
import type { Session, SessionSetting } from './session.ts';

const PORT_TAKEN = /EADDRINUSE|already in use|port \d+ is in use/i;
/** From here on, the system hands out ports by chance, and nobody asks for one by number. */
const FIRST_RANDOM_PORT = 32_768;

function resolverSettings(folder: string): Substitute[] {
  const [source, target] = [join(folder, 'resolv.conf'), resolvePath('/', '/etc/resolv.conf')];
  writeFileSync(source, `nameserver ${NAME_SERVER}\n`);
  return existsSync(target) ? [{ source, target, isWritable: false }] : [];
}

export class LinuxSession implements Session {
  readonly proxyPort: number;
  readonly layered: string[];
  isBroken = false;
  readonly #setting: SessionSetting & { programs: Programs };
  readonly #namespaces: Namespaces;
  readonly #relay: Relay;
  readonly #listener: Server;
  readonly #resolver: Substitute[];
  readonly #names: NameServer;
  readonly #bridge: PortBridge;
  readonly #unrouted: Unrouted;
  #toldClashes = new Set<number>();

  private constructor(
    setting: SessionSetting & { programs: Programs },
    namespaces: Namespaces,
    relay: Relay,
    [listener, udp]: [Server, UdpSocket],
  ) {
    this.#setting = setting;
    this.#namespaces = namespaces;
    this.#relay = relay;
    this.#listener = listener;
    this.proxyPort = portOf(listener);
    this.layered = namespaces.layers.map(({ lower }) => lower);
    this.#unrouted = new Unrouted(namespaces.pid);
    this.#resolver = resolverSettings(setting.toolFolder);
    const traffic = new Traffic({
      ...setting,
      ownerOf: (client) => this.#ownerOf(client),
      reachChats: async (port) => ((await this.serves(port)) ? connectToLoopback(relay, port) : undefined),
    });
    const proxy = createProxy((...request) => traffic.route(...request));
    listener
      .on('connection', (client) => proxy.emit('connection', client))
      .on('error', logFailure("The sandbox's proxy"));
    this.#names = new NameServer(udp, {
      inside: relay,
      onLookUp: (host) => traffic.noteLookUp(host),
      reach: async (destination, client) => (await traffic.route(destination, client, true)).socket,
    });
    this.#bridge = new PortBridge({
      pid: namespaces.pid,
      inside: relay,
      proxyPort: this.proxyPort,
      reachUsers: (port, client) => traffic.reachUsers(port, client),
    });
    void Promise.race([namespaces.ended, relay.ended]).then(() => (this.isBroken = true));
  }

  static async open(setting: SessionSetting & { programs: Programs }): Promise<LinuxSession> {
    const claimed = await setting.store.claimLayers(setting.caches);
    const namespaces = await Namespaces.open(setting.programs, claimed.layers).catch((error: unknown) => {
      claimed.release();
      throw error;
    });
    const relay = new Relay(namespaces.join('network'));
    void namespaces.ended.then(() => {
      relay.close();
      claimed.release();
    });
    try {
      return new LinuxSession(
        setting,
        namespaces,
        relay,
        await Promise.all([relay.listen('127.0.0.1', 0), relay.bind(NAME_SERVER, 53)]),
      );
    } catch (error) {
      await namespaces.close();
      throw error;
    }
  }

  async wrap(confinement: Confinement, files: Substitute[], { command }: Visitor) {
    const { programs, temp, visitors } = this.#setting;
    const { writable, readOnly, hidden } = confinement;
    const layers = this.#namespaces.layers
      .filter(({ lower }) => ![...writable, ...readOnly, ...hidden].some((folder) => isInside(folder, lower)))
      .map(({ lower, folder }) => ({ source: join(folder, 'merged'), target: lower, isWritable: true }));
    const substitutes = [{ source: temp, target: '/tmp', isWritable: true }, ...layers, ...files, ...this.#resolver];
    const [sockets] = await Promise.all([socketFiles(), this.#bridge.update()]);
    this.#bridge.watch(() => visitors.size > 0);
    // A read-only mount does not stop a connection to a socket.
    const settled = [...PRIVATE_FOLDERS, ...writable, ...readOnly, ...hidden, ...this.layered];
    const open = sockets.filter((path) => !settled.some((folder) => isInside(folder, path)));
    const options = bubblewrapArguments({ ...confinement, hidden: [...hidden, ...open] }, substitutes, command.cwd);
    return { wrapper: [...this.#namespaces.join('all'), programs.bwrap, ...options], env: { TMPDIR: '/tmp' } };
  }

  async serves(port: number): Promise<boolean> {
    await this.#bridge.update();
    return this.#bridge.chatsPorts.has(port);
  }

  explainPorts(visitor: Visitor, output: string): void {
    const unrouted = this.#unrouted.takeNote();
    if (unrouted) visitor.note(unrouted);
    const { clashes, usersPorts } = this.#bridge;
    for (const port of clashes.difference(this.#toldClashes)) {
      visitor.note(
        `A program outside the sandbox also has port ${port}, so the user's browser and fetch reach that one. Use another port.`,
      );
    }
    this.#toldClashes = clashes;
    if (!PORT_TAKEN.test(output)) return;
    // Not every program says which port it wanted.
    const numbers = new Set(`${visitor.command.command} ${output}`.match(/\d+/g)?.map(Number));
    const named = [...usersPorts.intersection(numbers)];
    const ports = named.length > 0 ? named : [...usersPorts].filter((port) => port < FIRST_RANDOM_PORT);
    if (ports.length === 0) return;
    visitor.note(
      `Ports taken by the user's own programs or by other chats: ${ports.join(', ')}. Those cannot be seen or stopped from the sandbox, so use another port.`,
    );
  }

  async close(): Promise<void> {
    this.#listener.close();
    this.#names.close();
    this.#relay.close();
    await Promise.all([this.#bridge.close(), this.#namespaces.close()]);
  }

  async #ownerOf({ remotePort, localPort }: Socket): Promise<Visitor | undefined> {
    const name = await socketName(this.#namespaces.pid, remotePort, localPort);
    for (const visitor of this.#setting.visitors) {
      if (await holdsSocket(await visitor.command.members(), name)) return visitor;
    }
    return undefined;
  }
}
