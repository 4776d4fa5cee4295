import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { logFailure } from '../../../base/log.ts';
import type { Sockets } from './relay.ts';

export const LOOPBACK_ADDRESSES = ['127.0.0.1', '::1'] as const;

/** Those of the user's own network. */
export const ownSockets: Sockets = {
  async listen(host, port) {
    const server = createServer().listen(port, host);
    await once(server, 'listening');
    return server;
  },
  async connect(host, port) {
    const socket = connect(port, host);
    await once(socket, 'connect');
    return socket;
  },
};

/** A server on "localhost" may have taken either address. */
export const connectToLoopback = (sockets: Sockets, port: number): Promise<Socket> =>
  sockets.connect(LOOPBACK_ADDRESSES[0], port).catch(() => sockets.connect(LOOPBACK_ADDRESSES[1], port));

/** Readies a socket for `splice`. Either side may end its half first, and a peer that goes away is no fault of ours. */
export function forSplicing(socket: Socket): Socket {
  socket.allowHalfOpen = true;
  return socket.setNoDelay().on('error', () => {});
}

/** Joins two connections, until both have ended. */
export function splice(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    if (from.destroyed) to.destroy();
    forSplicing(from).pipe(to);
    from.once('close', () => to.destroySoon());
  }
}

/** Joins each of a listener's clients to the connection that `reach` opens, and resets it if there is none. */
export function passOn(listener: Server, reach: (client: Socket) => Promise<Socket>): Server {
  return listener.on('error', logFailure('Passing on a connection')).on('connection', (client) => {
    reach(forSplicing(client)).then(
      (server) => splice(client, server),
      () => client.resetAndDestroy(),
    );
  });
}
