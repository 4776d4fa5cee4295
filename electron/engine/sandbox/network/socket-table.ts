// Linux's list of the sockets in a process's network.
import { realpathSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { ignoreSystemError, probe } from '../../../base/system-errors.ts';

const LISTENING = '0A';
/** 127.0.0.1, ::1 and "any address", as the kernel spells them. */
const ANSWERS_ON_LOOPBACK = /^(0+|0100007F|0{24}01000000|0{16}FFFF00000100007F)$/;

const read = async (pid: number, name: string) =>
  (await readFile(`/proc/${pid}/net/${name}`, 'utf8').catch(ignoreSystemError)) ?? '';

async function socketsOf(pid: number) {
  const tables = await Promise.all([read(pid, 'tcp'), read(pid, 'tcp6')]);
  const rows = tables.flatMap((table) => table.trim().split('\n').slice(1));
  return rows.map((row) => {
    const fields = row.trim().split(/[\s:]+/);
    const [, address = '', port = '', , peerPort = '', state] = fields;
    return { address, port: parseInt(port, 16), peerPort: parseInt(peerPort, 16), state, inode: fields[13] };
  });
}

export async function listeningPorts(pid: number): Promise<Set<number>> {
  const sockets = await socketsOf(pid);
  const listening = sockets.filter(({ state, address }) => state === LISTENING && ANSWERS_ON_LOOPBACK.test(address));
  return new Set(listening.map(({ port }) => port));
}

/** Of IPv4 and of IPv6. It is far quicker to read than the list, for which the kernel goes through every network's. */
export async function socketCounts(pid: number): Promise<number[]> {
  const counts = await Promise.all([read(pid, 'sockstat'), read(pid, 'sockstat6')]);
  return counts.map((text) => Number(/TCP6?: inuse (\d+)/.exec(text)?.[1] ?? 0));
}

/** Names the socket that is connected from `port` to `peerPort`, as a process's list of open files does. */
export async function socketName(pid: number, port: number | undefined, peerPort: number | undefined): Promise<string> {
  const socket = (await socketsOf(pid)).find((one) => one.port === port && one.peerPort === peerPort);
  return `socket:[${socket?.inode}]`;
}

export async function holdsSocket(pids: number[], name: string): Promise<boolean> {
  for (const pid of pids) {
    const descriptors = (await readdir(`/proc/${pid}/fd`).catch(ignoreSystemError)) ?? [];
    const files = await Promise.all(
      descriptors.map((one) => readlink(`/proc/${pid}/fd/${one}`).catch(ignoreSystemError)),
    );
    if (files.includes(name)) return true;
  }
  return false;
}

/** The files behind which programs of the user's network listen, such as a container engine or a key agent. */
export async function socketFiles(): Promise<string[]> {
  const rows = (await read(process.pid, 'unix')).matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  return [...new Set([...rows].flatMap(([, path]) => (path && probe(() => realpathSync.native(path))) ?? []))];
}
