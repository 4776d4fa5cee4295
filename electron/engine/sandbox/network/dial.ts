// Reaches a host on a command's behalf, directly or through the user's own proxy.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { BlockList, connect, isIP, isIPv6, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { connect as connectTls, getCACertificates } from 'node:tls';
import type { Environment } from '../../../base/context.ts';
import type { Destination } from '../../../base/enclosure.ts';
import { proxyIn } from '../../../base/proxy-address.ts';
import { ownSockets } from './sockets.ts';

const bare = (host: string) => host.replace(/^\[|\]$/g, '');
const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

function subnets(...ranges: [string, number][]): BlockList {
  const list = new BlockList();
  for (const [address, bits] of ranges) list.addSubnet(address, bits, familyOf(address));
  return list;
}

/** `link` is where a cloud machine hands out its credentials. */
export function reachOf(address: string): 'machine' | 'link' | 'elsewhere' {
  const machine = subnets(['127.0.0.0', 8], ['0.0.0.0', 8], ['::', 127]);
  for (const own of Object.values(networkInterfaces()).flat())
    if (own) machine.addAddress(own.address, familyOf(own.address));
  if (machine.check(address, familyOf(address))) return 'machine';
  const link = subnets(['169.254.0.0', 16], ['fe80::', 10], ['fd00:ec2::', 32]);
  return link.check(address, familyOf(address)) ? 'link' : 'elsewhere';
}

export const isLinkLocal = (host: string): boolean => isIP(bare(host)) > 0 && reachOf(bare(host)) === 'link';

/** The user's proxy for a destination, unless NO_PROXY exempts that. */
export function usersProxyFor({ host, port }: Destination, isTunnel: boolean, env: Environment): URL | undefined {
  const isExempt = (env.no_proxy || env.NO_PROXY || '').split(/[,\s]+/).some((entry) => {
    const name = entry.toLowerCase().replace(/^\*?\./, '');
    return name === '*' || [host, `${host}:${port}`].some((one) => one === name || one.endsWith(`.${name}`));
  });
  const address = isExempt ? '' : proxyIn(env, isTunnel && port !== 80 ? 'https_proxy' : 'http_proxy');
  return address ? new URL(address) : undefined;
}

const credentialsOf = ({ username, password }: URL) => [username, password].map(decodeURIComponent);

export const proxyHeaders = (proxy: URL): Record<string, string> =>
  proxy.username
    ? { 'proxy-authorization': `Basic ${Buffer.from(credentialsOf(proxy).join(':')).toString('base64')}` }
    : {};

export async function connectToProxy({ protocol, hostname, port }: URL): Promise<Socket> {
  const host = bare(hostname);
  if (protocol === 'http:') return ownSockets.connect(host, Number(port || 80));
  const ca = [...getCACertificates(), ...getCACertificates('system')];
  const socket = connectTls({ host, port: Number(port || 443), servername: isIP(host) ? undefined : host, ca });
  await once(socket, 'secureConnect');
  return socket;
}

export async function tunnelThrough(proxy: URL, { host, port }: Destination): Promise<Socket> {
  if (proxy.protocol === 'socks5:') {
    const { SocksClient } = await import('socks');
    const [userId, password] = credentialsOf(proxy);
    const { socket } = await SocksClient.createConnection({
      command: 'connect',
      proxy: { type: 5, host: bare(proxy.hostname), port: Number(proxy.port || 1080), userId, password },
      destination: { host: bare(host), port },
    });
    return socket;
  }
  const connection = await connectToProxy(proxy);
  const path = `${host}:${port}`;
  const headers = { host: path, ...proxyHeaders(proxy) };
  const request = httpRequest({ method: 'CONNECT', path, headers, createConnection: () => connection }).end();
  const [{ statusCode }, socket, head] = (await once(request, 'connect')) as [IncomingMessage, Socket, Buffer];
  socket.unshift(head);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the user's proxy answered ${statusCode}`);
}

/** The name is looked up once, so that the addresses which `check` has seen are those that are dialled. */
export async function connectDirectly(
  { host, port }: Destination,
  check: (addresses: string[]) => Promise<void>,
): Promise<Socket> {
  const found = await lookup(bare(host), { all: true });
  await check(found.map(({ address }) => address));
  const socket = connect({
    host: bare(host),
    port,
    autoSelectFamily: true,
    lookup: (_name, _options, done) => done(null, found),
  });
  await once(socket, 'connect');
  return socket;
}
