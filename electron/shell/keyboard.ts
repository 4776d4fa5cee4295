import { execFile } from 'node:child_process';
import { promisify, stripVTControlCharacters } from 'node:util';
import type { IPty } from 'node-pty';
import type { Transcript } from './transcript.ts';

/** Masking anything shorter, such as a "y", would garble the output. */
const MIN_SECRET_LENGTH = 4;
const MAX_SECRET_LENGTH = 4096;
const END_OF_INPUT_MS = 200;
/** Input that nobody reads piles up in the terminal, which holds 4,096 bytes. */
const MAX_UNASKED_BYTES = 4000;

async function isEchoOff(pty: IPty): Promise<boolean> {
  if (!('ptsName' in pty) || typeof pty.ptsName !== 'string') return false;
  const args = [process.platform === 'linux' ? '-F' : '-f', pty.ptsName, '-a'];
  const { stdout } = await promisify(execFile)('/bin/stty', args, { timeout: 2000 }).catch(() => ({ stdout: '' }));
  return /\s-echo\s/.test(stdout);
}

/** All input to a command: the user's, the terminal's own answers, and the end of input where nobody can type. */
export class Keyboard {
  readonly #pty: IPty;
  readonly #transcript: Transcript;
  #line = '';
  #typing = Promise.resolve();
  #unasked = 0;
  #endOfInput: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(pty: IPty, transcript: Transcript) {
    this.#pty = pty;
    this.#transcript = transcript;
  }

  /** A line typed unseen is made known to the transcript before the program can read it, and so print it. */
  type(data: string): Promise<void> {
    return (this.#typing = this.#typing.then(async () => {
      const lines = this.#completedLines(data).filter(
        (line) => line.length >= MIN_SECRET_LENGTH && !this.#transcript.screen.cursorLine.includes(line),
      );
      if (lines.length > 0 && (await isEchoOff(this.#pty))) for (const line of lines) this.#transcript.hide(line);
      if (!this.#isClosed) this.#pty.write(data);
    }));
  }

  sendUnasked(data: string): void {
    this.#unasked += data.length;
    if (!this.#isClosed && this.#unasked <= MAX_UNASKED_BYTES) this.#pty.write(data);
  }

  /** Ctrl+D ends a single read of /dev/tty, and a password prompt discards those before it, so it is repeated. */
  keepEndingInput(): void {
    this.#endOfInput = setInterval(() => this.sendUnasked('\x04'), END_OF_INPUT_MS);
  }

  close(): void {
    this.#isClosed = true;
    this.#line = '';
    clearInterval(this.#endOfInput);
  }

  #completedLines(data: string): string[] {
    const lines: string[] = [];
    for (const key of stripVTControlCharacters(data.slice(0, MAX_SECRET_LENGTH).replace(/\[20[01]~/g, '[m'))) {
      if (key === '\r' || key === '\n') lines.push(this.#line);
      if (key === '\x7f') this.#line = this.#line.replace(/.$/u, '');
      else if ('\r\n\x03\x15'.includes(key)) this.#line = '';
      else this.#line += key;
    }
    return lines;
  }
}
