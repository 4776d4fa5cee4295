// Some programs take no proxy. When one looks a name up, it gets a loopback address that stands for that name, and its
// connections to the web's ports there are treated like any that the proxy gets.
import type { Socket as UdpSocket } from 'node:dgram';
import type { Server, Socket } from 'node:net';
import type { Destination } from '../../../base/enclosure.ts';
import { logFailure } from '../../../base/log.ts';
import type { Sockets } from './relay.ts';
import { passOn } from './sockets.ts';

export const NAME_SERVER = '127.0.0.53';

/** A listener on a higher port would keep the chat's own servers from having that port. */
const PORTS = [80, 443];
const MAX_NAMES = 250;
const HEADER_LENGTH = 12;
const IPV4_QUERY = 1;
const NO_SUCH_NAME = 3;
/** With a dot: a bare name is this machine's, or one on the local network. */
const HOST_NAME = /^[\w-]+(\.[\w-]+)+$/;

function questionIn(query: Buffer) {
  const labels: string[] = [];
  let at = HEADER_LENGTH;
  for (let length = query[at]; length; length = query[at]) {
    labels.push(query.toString('latin1', at + 1, at + 1 + length));
    at += 1 + length;
  }
  // The name ends in a zero, and is followed by its type and its class.
  const end = at + 5;
  if (end > query.length) return undefined;
  return { name: labels.join('.').toLowerCase(), wantsAddress: query.readUInt16BE(at + 1) === IPV4_QUERY, end };
}

function replyTo(query: Buffer, end: number, status: number, address?: string): Buffer {
  // The question's name again, as an IPv4 address that lasts for no time.
  const record = address ? [0xc0, HEADER_LENGTH, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split('.').map(Number)] : [];
  const header = [0x81, 0x80 + status, 0, 1, 0, address ? 1 : 0, 0, 0, 0, 0];
  return Buffer.from([...query.subarray(0, 2), ...header, ...query.subarray(HEADER_LENGTH, end), ...record]);
}

export interface NameServerSetting {
  inside: Sockets;
  onLookUp(host: string): void;
  reach(destination: Destination, client: Socket): Promise<Socket>;
}

export class NameServer {
  readonly #socket: UdpSocket;
  readonly #setting: NameServerSetting;
  readonly #addresses = new Map<string, Promise<string>>();
  readonly #listeners: Server[] = [];
  #isClosed = false;

  constructor(socket: UdpSocket, setting: NameServerSetting) {
    this.#socket = socket;
    this.#setting = setting;
    const fail = logFailure('Answering a look-up from the sandbox');
    socket.on('error', fail).on('message', (query, { port, address }) => {
      this.#answer(query).then((reply) => reply && !this.#isClosed && socket.send(reply, port, address), fail);
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#socket.close();
    for (const listener of this.#listeners) listener.close();
  }

  async #answer(query: Buffer): Promise<Buffer | undefined> {
    const question = questionIn(query);
    if (!question) return undefined;
    const { name, wantsAddress, end } = question;
    const hasRoom = this.#addresses.has(name) || this.#addresses.size < MAX_NAMES;
    if (!HOST_NAME.test(name) || /\.(invalid|arpa)$/.test(name) || !hasRoom) return replyTo(query, end, NO_SUCH_NAME);
    if (!wantsAddress) return replyTo(query, end, 0);
    this.#setting.onLookUp(name);
    const address = this.#addresses.get(name) ?? this.#standIn(name, `127.53.0.${this.#addresses.size + 1}`);
    this.#addresses.set(name, address);
    return replyTo(query, end, 0, await address);
  }

  async #standIn(host: string, address: string): Promise<string> {
    for (const port of PORTS) {
      const listener = await this.#setting.inside.listen(address, port);
      this.#listeners.push(passOn(listener, (client) => this.#setting.reach({ host, port }, client)));
    }
    return address;
  }
}
