// Makes the chat's loopback and the user's look like one. Each side gets a listener for each server of the other's.
import type { Server, Socket } from 'node:net';
import { logFailure } from '../../../base/log.ts';
import type { Sockets } from './relay.ts';
import { listeningPorts, socketCounts } from './socket-table.ts';
import { connectToLoopback, LOOPBACK_ADDRESSES, ownSockets, passOn } from './sockets.ts';

const LOOK_MS = 200;
/** The lists are read at every so many looks, even if the chat's count of sockets stays the same. */
const LOOKS_FOR_EACH_UPDATE = 15;

export interface BridgeSetting {
  /** A process in the chat's network. */
  pid: number;
  inside: Sockets;
  /** Lathe's own port in there. */
  proxyPort: number;
  /** Opens a connection to a server of the user's, if that is allowed. */
  reachUsers(port: number, client: Socket): Promise<Socket>;
}

/** The listeners that stand in for the other side's servers. */
class StandIns {
  readonly #servers = new Map<number, Server[]>();
  readonly #sockets: Sockets;
  readonly #reach: BridgeSetting['reachUsers'];

  constructor(sockets: Sockets, reach: BridgeSetting['reachUsers']) {
    this.#sockets = sockets;
    this.#reach = reach;
  }

  get ports(): Set<number> {
    return new Set(this.#servers.keys());
  }

  get listenerCount(): number {
    return [...this.#servers.values()].flat().length;
  }

  async keep(ports: Set<number>): Promise<void> {
    for (const port of this.ports.difference(ports)) {
      this.#servers.get(port)?.forEach((server) => server.close());
      this.#servers.delete(port);
    }
    await Promise.all([...ports.difference(this.ports)].map((port) => this.#open(port)));
  }

  async #open(port: number): Promise<void> {
    const listen = async (address: string) =>
      passOn(await this.#sockets.listen(address, port), (client) => this.#reach(port, client));
    // A port that was taken just now is tried again at the next update. Some systems have no ::1.
    const [first, second] = LOOPBACK_ADDRESSES;
    const main = await listen(first).catch(() => undefined);
    if (main)
      this.#servers.set(port, [
        main,
        ...(await listen(second).then(
          (server) => [server],
          () => [],
        )),
      ]);
  }
}

export class PortBridge {
  /** Where the chat listens, though the user's browser would find a server of the user's. */
  clashes = new Set<number>();
  readonly #setting: BridgeSetting;
  readonly #forChats: StandIns;
  readonly #forUsers: StandIns;
  #updating: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(setting: BridgeSetting) {
    this.#setting = setting;
    this.#forChats = new StandIns(ownSockets, (port) => connectToLoopback(setting.inside, port));
    this.#forUsers = new StandIns(setting.inside, (port, client) => setting.reachUsers(port, client));
  }

  /** The chat's servers that can be reached from outside. */
  get chatsPorts(): Set<number> {
    return this.#forChats.ports;
  }

  get usersPorts(): Set<number> {
    return this.#forUsers.ports;
  }

  /** Callers share an update, but never one begun before they asked. */
  update(): Promise<void> {
    this.#queued ??= this.#updating.then(() => {
      this.#queued = undefined;
      return this.#update().catch(logFailure("Joining the sandbox's ports"));
    });
    return (this.#updating = this.#queued);
  }

  /** Updates by itself for as long as `isBusy`. */
  watch(isBusy: () => boolean): void {
    let [looks, lastCount] = [0, ''];
    const look = async () => {
      const counts = await socketCounts(this.#setting.pid);
      const count = counts.join();
      const isQuiet = this.#areAllLathes(counts) && this.chatsPorts.size + this.clashes.size === 0;
      const mayHaveChanged = !isQuiet && (count !== lastCount || !isBusy());
      if (mayHaveChanged || ++looks % LOOKS_FOR_EACH_UPDATE === 0) await this.update();
      lastCount = count;
      if (isBusy() && !this.#isClosed) this.#timer?.refresh();
      else this.#timer = undefined;
    };
    this.#timer ??= setTimeout(() => void look(), LOOK_MS).unref();
  }

  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    return this.update();
  }

  /** Whether the chat's network has no sockets but the proxy and the stand-ins, so that its list need not be read. */
  #areAllLathes([ipv4 = 0, ipv6 = 0]: number[]): boolean {
    return ipv4 + ipv6 === 1 + this.#forUsers.listenerCount;
  }

  async #update(): Promise<void> {
    const { pid, proxyPort } = this.#setting;
    const portsOf = async (one: number) => (this.#isClosed ? new Set<number>() : listeningPorts(one));
    const isQuiet = this.#areAllLathes(await socketCounts(pid));
    const [inside, outside] = await Promise.all([isQuiet ? new Set<number>() : portsOf(pid), portsOf(process.pid)]);
    const [chats, users] = [inside.difference(this.usersPorts), outside.difference(this.chatsPorts)];
    chats.delete(proxyPort);
    this.clashes = chats.intersection(users);
    await Promise.all([this.#forChats.keep(chats.difference(users)), this.#forUsers.keep(users.difference(chats))]);
  }
}
