// Has a program run at the other end of a Unix socket, with its input, output and exit status carried across.
import type { ChildProcess } from 'node:child_process';
import { connect, type Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';

/** A frame is the index of its kind, four bytes of length, and the payload. */
const KINDS = ['request', 'wants input', 'input', 'end of input', 'output', 'errors', 'ending'] as const;
const HEADER_BYTES = 5;
const MAX_PAYLOAD_BYTES = 2 ** 23;

type Kind = (typeof KINDS)[number];

export interface Request {
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

/** `run` is for the caller to run by itself. */
export type Ending = { status: number; message?: string } | { run: string[]; cwd?: string };

/** Settles once the stream has taken the bytes, or is broken, which its owner learns in other ways. */
const write = (stream: Writable, bytes: Uint8Array) => new Promise<void>((done) => stream.write(bytes, () => done()));

function send(socket: Socket, kind: Kind, payload: Uint8Array = Buffer.alloc(0)): Promise<void> {
  const header = Buffer.alloc(HEADER_BYTES, KINDS.indexOf(kind));
  header.writeUInt32BE(payload.length, 1);
  return write(socket, Buffer.concat([header, payload]));
}

const sendJson = (socket: Socket, kind: Kind, value: unknown) => send(socket, kind, Buffer.from(JSON.stringify(value)));

async function forward(from: Readable | null, socket: Socket, kind: Kind): Promise<void> {
  for await (const chunk of (from ?? []) as AsyncIterable<Buffer>) await send(socket, kind, chunk);
}

async function* framesOf(socket: Socket): AsyncGenerator<[Kind | undefined, Buffer], undefined> {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + pending.readUInt32BE(1);
      if (end > MAX_PAYLOAD_BYTES) throw new Error('The request is too large.');
      if (pending.length < end) break;
      yield [KINDS[pending.readUInt8(0)], pending.subarray(HEADER_BYTES, end)];
      pending = pending.subarray(end);
    }
  }
}

export const statusOf = (code: number | null, signal: NodeJS.Signals | null): number =>
  code ?? 128 + (signal ? constants.signals[signal] : 0);

/** Input is read only when the other end wants it: else `git add` would eat the list that a loop is reading. */
export async function call(path: string, request: Request): Promise<Ending> {
  const socket = connect(path);
  void sendJson(socket, 'request', request);
  const endInput = () => send(socket, 'end of input');
  // A reader that has left, as `head` does, must not cut a commit short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  for await (const [kind, payload] of framesOf(socket)) {
    if (kind === 'wants input') void forward(process.stdin, socket, 'input').then(endInput, endInput);
    else if (kind === 'ending') return JSON.parse(payload.toString()) as Ending;
    else await write(kind === 'output' ? process.stdout : process.stderr, payload);
  }
  throw new Error('The connection was closed.');
}

/** Carries a child's streams, as far as they are pipes, and gives its exit status. */
export type Attach = (child: ChildProcess) => Promise<number>;

/** Answers one call. The request is unchecked. `signal` aborts when the caller has gone. */
export async function answer(
  socket: Socket,
  handle: (request: unknown, attach: Attach, signal: AbortSignal) => Promise<Ending>,
): Promise<void> {
  const frames = framesOf(socket.on('error', () => {}));
  const gone = new AbortController();
  let input: Writable | null | undefined;
  const attach: Attach = async (child) => {
    input = child.stdin?.on('error', () => {});
    if (input) void send(socket, 'wants input');
    const ended = new Promise<number>((done, fail) => {
      child.on('error', fail).on('close', (code, signal) => done(statusOf(code, signal)));
    });
    const streams = [forward(child.stdout, socket, 'output'), forward(child.stderr, socket, 'errors')];
    return (await Promise.all([ended, ...streams]))[0];
  };
  const passInput = async () => {
    for await (const [kind, payload] of frames) {
      if (kind === 'end of input') input?.end();
      else if (input) await write(input, payload);
    }
  };
  const hangUp = () => {
    input?.destroy();
    gone.abort();
  };
  try {
    const [, request] = (await frames.next()).value ?? [];
    passInput().then(hangUp, hangUp);
    await sendJson(socket, 'ending', await handle(JSON.parse(String(request)), attach, gone.signal));
  } catch (error) {
    await sendJson(socket, 'ending', { status: 128, message: error instanceof Error ? error.message : String(error) });
  }
  socket.end();
}
