import { constants, writeFile } from 'node:fs/promises';
import type { IPty } from 'node-pty';
import { TERMINAL_SIZE } from '#shared/terminal-size.ts';
import type { Invocation } from './bash.ts';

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
  if (device) await writeFile(device, text, { flag }).catch(() => {});
}

export function resizePty(pty: IPty, columns: number, rows: number): void {
  try {
    pty.resize(columns, rows);
  } catch {
    // The terminal closed a moment ago.
  }
}
