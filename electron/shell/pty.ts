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

export function resizePty(pty: IPty, columns: number, rows: number): void {
  try {
    pty.resize(columns, rows);
  } catch {
    // The terminal closed a moment ago.
  }
}
