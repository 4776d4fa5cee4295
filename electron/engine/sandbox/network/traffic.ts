// Every connection that leaves a chat's sandbox: whose it is, whether it may, and what its command's result says of it.
import type { Socket } from 'node:net';
import { messageOf } from '#shared/text.ts';
import type { Environment } from '../../../base/context.ts';
import type { Connection, Destination, EnclosedCommand } from '../../../base/enclosure.ts';
import { isLoopback } from '../../../base/loopback.ts';
import {
  connectDirectly,
  connectToProxy,
  isLinkLocal,
  proxyHeaders,
  reachOf,
  tunnelThrough,
  usersProxyFor,
} from './dial.ts';
import { ConnectionRefused, type Route } from './proxy.ts';
import { isRegistry } from './registries.ts';
import { connectToLoopback, ownSockets } from './sockets.ts';

const MAX_NOTES = 10;
const ONLY_THE_WEB =
  'Without HTTPS_PROXY, the sandbox reaches only ports 80 and 443. For another, ask with outside_sandbox.';
const LINK_LOCAL = 'Link-local addresses are never reached from the sandbox.';

const nameOf = ({ host, port }: Destination) =>
  host !== 'localhost' && (port === 80 || port === 443) ? host : `${host}:${port}`;

/** A command, for as long as any of its processes lives. */
export class Visitor {
  readonly command: EnclosedCommand;
  readonly ended = new AbortController();
  /** Those that wait for the user's answer. */
  readonly held = new Set<Destination>();
  /** Names that it has looked up, and not connected to. */
  readonly lookedUp = new Set<string>();
  readonly #notes = new Set<string>();

  constructor(command: EnclosedCommand) {
    this.command = command;
  }

  note(text: string): void {
    this.#notes.add(text);
  }

  takeNotes(): string[] {
    for (const host of this.lookedUp) this.note(`It looked up ${host}. ${ONLY_THE_WEB}`);
    this.lookedUp.clear();
    const state = this.ended.signal.aborted
      ? 'It ended while the sandbox held'
      : 'Until the user answers, the sandbox holds';
    const notes = [
      ...new Set([...this.#notes, ...[...this.held].map((one) => `${state} its connection to ${nameOf(one)}.`)]),
    ];
    this.#notes.clear();
    return notes.length > MAX_NOTES
      ? [...notes.slice(0, MAX_NOTES), `And ${notes.length - MAX_NOTES} more like these.`]
      : notes;
  }
}

export interface TrafficSetting {
  env: Environment;
  /** The commands that run, oldest first. */
  visitors: ReadonlySet<Visitor>;
  /** Which of several has made this connection, if that can be told. */
  ownerOf(client: Socket): Promise<Visitor | undefined>;
  /** Connects to a server of the chat's own, if one has this port. */
  reachChats(port: number): Promise<Socket | undefined>;
}

export class Traffic {
  readonly #setting: TrafficSetting;
  readonly #routed = new Set<string>();

  constructor(setting: TrafficSetting) {
    this.#setting = setting;
  }

  /** A look-up does not tell whose it is. */
  noteLookUp(host: string): void {
    if (!this.#routed.has(host)) [...this.#setting.visitors].at(-1)?.lookedUp.add(host);
  }

  async reachUsers(port: number, client: Socket): Promise<Socket> {
    await this.#permit({ host: 'localhost', port }, client);
    return connectToLoopback(ownSockets, port);
  }

  async route(destination: Destination, client: Socket, isTunnel: boolean): Promise<Route> {
    const { host, port } = destination;
    this.#routed.add(host);
    for (const { lookedUp } of this.#setting.visitors) lookedUp.delete(host);
    // Tests use such names to provoke a failure, which is not worth a question.
    if (host.endsWith('.invalid')) throw new Error(`there is no host named ${host}`);
    if (isLoopback({ hostname: host })) {
      return { socket: (await this.#setting.reachChats(port)) ?? (await this.reachUsers(port, client)) };
    }
    if (isLinkLocal(host)) await this.#refuse(destination, client, LINK_LOCAL);
    await this.#permit(destination, client);
    try {
      return await this.#dial(destination, client, isTunnel);
    } catch (error) {
      if (error instanceof ConnectionRefused) throw error;
      const text = `The sandbox let it connect to ${nameOf(destination)}, which could not be reached: ${messageOf(error)}`;
      (await this.#visitorOf(client))?.note(text);
      throw error;
    }
  }

  async #dial(destination: Destination, client: Socket, isTunnel: boolean): Promise<Route> {
    const proxy = usersProxyFor(destination, isTunnel, this.#setting.env);
    if (proxy && (isTunnel || proxy.protocol === 'socks5:')) return { socket: await tunnelThrough(proxy, destination) };
    if (proxy) return { socket: await connectToProxy(proxy), proxyHeaders: proxyHeaders(proxy) };
    const socket = await connectDirectly(destination, async (addresses) => {
      const reaches = addresses.map(reachOf);
      if (reaches.includes('link')) await this.#refuse(destination, client, LINK_LOCAL);
      // Whoever owns a name can point it at the user's own machine.
      if (reaches.includes('machine')) await this.#permit({ ...destination, host: 'localhost' }, client);
    });
    return { socket };
  }

  async #permit(destination: Destination, client: Socket): Promise<void> {
    const { env, visitors } = this.#setting;
    const connection: Connection = { ...destination, isRegistry: await isRegistry(destination, env) };
    // Rules hold for the whole chat, so a connection that they allow needs no search for its command.
    const anyones = [...visitors].find(({ command }) => command.connections)?.command.connections;
    if (visitors.size > 1 && (await anyones?.isAllowed(connection))) return;
    const visitor = await this.#visitorOf(client);
    const consent = visitor?.command.connections;
    if (!visitor || !consent) return this.#refuse(destination, client, 'This command has no network.');
    visitor.held.add(connection);
    const refusal = await consent.whyRefused(connection, visitor.ended.signal);
    visitor.held.delete(connection);
    if (refusal) throw refused(destination, refusal, visitor);
  }

  async #refuse(destination: Destination, client: Socket, reason: string): Promise<never> {
    throw refused(destination, reason, await this.#visitorOf(client));
  }

  async #visitorOf(client: Socket): Promise<Visitor | undefined> {
    const { visitors } = this.#setting;
    return (visitors.size > 1 && (await this.#setting.ownerOf(client))) || [...visitors].at(-1);
  }
}

function refused(destination: Destination, reason: string, visitor: Visitor | undefined): ConnectionRefused {
  const text = `The sandbox refused a connection to ${nameOf(destination)}. ${reason}`;
  visitor?.note(text);
  return new ConnectionRefused(text);
}
