// A socket stays in the network where it was made, whoever holds it. So a small process in the chat's network makes
// sockets and hands them over, and all the traffic is handled out here, where no command can interfere.
import { type ChildProcess, spawn } from 'node:child_process';
import { Socket as UdpSocket } from 'node:dgram';
import { Server, Socket } from 'node:net';
import { withoutTerminals } from '../../../base/descriptors.ts';

const SCRIPT = `
const net = require('node:net');
const makers = {
  listen: (port, host) => net.createServer((early) => early.destroy()).listen(port, host),
  connect: (port, host) => net.connect(port, host).pause(),
  bind: (port, host) => require('node:dgram').createSocket('udp4').bind(port, host),
};
process.on('message', ({ id, kind, host, port }) => {
  const made = makers[kind](port, host);
  made.once('error', ({ message }) => process.send({ id, message }));
  made.once(kind === 'connect' ? kind : 'listening', () => process.send({ id }, made, () => kind === 'connect' || made.close()));
});
process.on('disconnect', () => process.exit());`;

/** Makes sockets in one network. */
export interface Sockets {
  listen(host: string, port: number): Promise<Server>;
  connect(host: string, port: number): Promise<Socket>;
}

export class Relay implements Sockets {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #count = 0;

  /** `wrapper` starts a program in the network. */
  constructor([program = '', ...options]: string[]) {
    this.#child = spawn(program, [...options, process.execPath, '-e', SCRIPT], {
      cwd: '/',
      env: { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      detached: true,
      stdio: withoutTerminals('ignore', 'ignore', 'ignore', 'ipc'),
    });
    this.#child.on('message', ({ id, message }: { id: number; message?: string }, handle) => {
      if (handle) this.#waiting.get(id)?.resolve(handle);
      else this.#waiting.get(id)?.reject(new Error(message));
    });
    this.ended = new Promise((resolve) => {
      const end = () => {
        for (const { reject } of this.#waiting.values()) reject(new Error("The sandbox's network has ended."));
        resolve();
      };
      this.#child.on('error', end).on('disconnect', end);
    });
  }

  listen(host: string, port: number): Promise<Server> {
    return this.#make(Server, { kind: 'listen', host, port });
  }

  connect(host: string, port: number): Promise<Socket> {
    return this.#make(Socket, { kind: 'connect', host, port });
  }

  bind(host: string, port: number): Promise<UdpSocket> {
    return this.#make(UdpSocket, { kind: 'bind', host, port });
  }

  close(): void {
    this.#child.kill('SIGKILL');
  }

  async #make<Handle>(kind: new () => Handle, request: object): Promise<Handle> {
    const id = ++this.#count;
    const answer = Promise.withResolvers<unknown>();
    this.#waiting.set(id, answer);
    this.#child.send({ id, ...request });
    const handle = await answer.promise.finally(() => this.#waiting.delete(id));
    if (handle instanceof kind) return handle;
    throw new Error('The relay sent something else than a socket.');
  }
}
