import { randomInt } from 'node:crypto';

const MAX_LENGTH = 24;

/** Finds, in a terminal's output, the escape sequence that carries the shell's exit code. */
export class EndMarker {
  /** Digits only, which no terminal setting changes. */
  readonly name = String(randomInt(2 ** 47, 2 ** 48 - 1));
  readonly #opening = `\x1b]${this.name};`;
  readonly #pattern = new RegExp(`${this.#opening}(\\d+)\x07`, 'g');
  #held = '';

  /** The output without the marker. What may be the start of one is held back until the next call. */
  scan(data: string): { output: string; exitCode?: number } {
    const text = this.#held + data;
    let exitCode: number | undefined;
    const output = text.replace(this.#pattern, (_, code: string) => {
      exitCode = Number(code);
      return '';
    });
    const end = output.slice(-MAX_LENGTH);
    const last = end.slice(Math.max(0, end.lastIndexOf('\x1b')));
    this.#held = this.#opening.startsWith(last) || last.startsWith(this.#opening) ? last : '';
    return { output: output.slice(0, output.length - this.#held.length), exitCode };
  }

  text(exitCode: number): string {
    return `${this.#opening}${exitCode}\x07`;
  }
}
