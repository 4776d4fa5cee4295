import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify, stripVTControlCharacters } from 'node:util';
import type { IPty } from 'node-pty';
import { logFailure } from '../../base/log.ts';
import type { CommandOutput } from './command-output.ts';
import { deviceOf, inputOf } from './pty.ts';

/** Masking anything shorter, such as a "y", would garble the output. */
const MIN_SECRET_LENGTH = 4;
const MAX_SECRET_LENGTH = 4096;
const OWN_ECHO_MS = 200;
const END_OF_INPUT_MS = 200;
/** Input that nobody reads piles up in the terminal, which holds 4,096 bytes. */
const MAX_UNASKED_BYTES = 4000;

async function isEchoOff(pty: IPty): Promise<boolean> {
  const device = deviceOf(pty);
  if (!device) return false;
  const args = [process.platform === 'linux' ? '-F' : '-f', device, '-a'];
  const modes = await promisify(execFile)('/bin/stty', args, { timeout: 2000 }).catch(
    logFailure("Reading a terminal's modes"),
  );
  return /\s-echo\s/.test(modes?.stdout ?? '');
}

/** All input to a command: the user's, the terminal's own answers, and the end of input where nobody can type. */
export class Keyboard {
  readonly #pty: IPty;
  readonly #input: (text: string) => void;
  readonly #transcript: CommandOutput;
  #line = '';
  #typing = Promise.resolve();
  #unasked = 0;
  #endOfInput: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(pty: IPty, transcript: CommandOutput) {
    this.#pty = pty;
    this.#input = inputOf(pty);
    this.#transcript = transcript;
  }

  type(data: string): Promise<void> {
    return (this.#typing = this.#typing.then(() => this.#type(data)));
  }

  sendUnasked(data: string): void {
    this.#unasked += data.length;
    if (this.#unasked <= MAX_UNASKED_BYTES) this.#send(data);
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

  #send(data: string): void {
    if (data && !this.#isClosed) this.#input(data);
  }

  /** A line typed with the echo off may be a password. Enter waits until it is masked, since the program may print it. */
  async #type(data: string): Promise<void> {
    const enter = data.search(/[\r\n]|$/);
    this.#send(data.slice(0, enter));
    this.#follow(data.slice(0, enter));
    if (enter < data.length && (await this.#isLineHidden())) {
      // A paste may hold more lines, and programs trim what they read.
      const more = stripVTControlCharacters(data.slice(enter, enter + MAX_SECRET_LENGTH)).split(/[\r\n]/);
      for (const line of [this.#line, ...more].map((one) => one.trim())) {
        if (line.length >= MIN_SECRET_LENGTH) this.#transcript.hide(line);
      }
    }
    this.#send(data.slice(enter));
    this.#follow(data.slice(enter));
  }

  async #isLineHidden(): Promise<boolean> {
    const isUnseen = () => !this.#transcript.screen.cursorLine.includes(this.#line);
    if (this.#line.length < MIN_SECRET_LENGTH || !isUnseen() || !(await isEchoOff(this.#pty))) return false;
    // A line editor turns the echo off too, and draws the text itself.
    for (let waited = 0; waited < OWN_ECHO_MS && isUnseen(); waited += 10) await delay(10);
    return isUnseen();
  }

  #follow(keys: string): void {
    for (const key of stripVTControlCharacters(keys.slice(-MAX_SECRET_LENGTH))) {
      if (key === '\x7f') this.#line = this.#line.replace(/.$/u, '');
      else if (key === '\x17') this.#line = this.#line.trimEnd().replace(/\S+$/, '');
      else if ('\r\n\x03\x15'.includes(key)) this.#line = '';
      else this.#line += key;
    }
  }
}
