import { writeSync } from 'node:fs';
import { constants, writeFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import type { IPty } from 'node-pty';
import { TERMINAL_SIZE } from '#shared/terminal-size.ts';
import { logError } from '../../base/log.ts';
import { errorCode, ignoreSystemError } from '../../base/system-errors.ts';
import type { Invocation } from './bash.ts';

const RETRY_MS = 5;

export type OpenPty = (invocation: Invocation, cwd: string) => IPty;

/** Opening is then synchronous, so that no output comes before its listener. */
export async function loadPty(): Promise<OpenPty> {
  const { spawn } = await import('node-pty');
  const { columns, rows } = TERMINAL_SIZE;
  return ({ file, args, env }, cwd) => spawn(file, args, { name: 'xterm-256color', cols: columns, rows, cwd, env });
}

/** The program's side of the terminal, which Windows does not have. */
export const deviceOf = (pty: IPty): string | undefined =>
  'ptsName' in pty && typeof pty.ptsName === 'string' ? pty.ptsName : undefined;

/** Adds to the terminal's output, behind all that its programs have written. Nothing happens if it is full or closed. */
export async function printTo(pty: IPty, text: string): Promise<void> {
  const device = deviceOf(pty);
  const flag = constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK;
  if (device) await writeFile(device, text, { flag }).catch(ignoreSystemError);
}

/**
 * Returns the function that types into a terminal. node-pty's own `write` spins while the program does not read, and
 * writes from another thread: after the terminal has closed, to whatever file has taken its descriptor's number.
 */
export function inputOf(pty: IPty): (text: string) => void {
  const [descriptor, socket] = ['fd', '_socket'].map((key): unknown => Reflect.get(pty, key));
  if (!deviceOf(pty) || typeof descriptor !== 'number' || !(socket instanceof Socket)) return (text) => pty.write(text);
  let pending = Buffer.alloc(0);
  const flush = () => {
    try {
      while (pending.length > 0 && !socket.destroyed) pending = pending.subarray(writeSync(descriptor, pending));
    } catch (error) {
      if (errorCode(error) === 'EAGAIN') return void setTimeout(flush, RETRY_MS).unref();
      logError('Typing into a terminal', error);
    }
    pending = Buffer.alloc(0);
  };
  return (text) => {
    const isRetrying = pending.length > 0;
    pending = Buffer.concat([pending, Buffer.from(text)]);
    if (!isRetrying) flush();
  };
}

export function resizePty(pty: IPty, columns: number, rows: number): void {
  try {
    pty.resize(columns, rows);
  } catch (error) {
    // Most likely the terminal closed a moment ago.
    logError('Resizing a terminal', error);
  }
}
