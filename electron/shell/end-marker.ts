import { randomInt } from 'node:crypto';

/** Finds, in a terminal's output, the escape sequence that carries the shell's exit code. */
export class EndMarker {
  /** Digits only, which no terminal setting changes. */
  readonly name = String(randomInt(2 ** 47, 2 ** 48 - 1));
  readonly #opening = `\x1b]${this.name};`;
  #held = '';
  #found = false;

  /** The output without the marker. What may be the start of one is held back until the next call. */
  scan(data: string): { output: string; exitCode?: number } {
    if (this.#found) return { output: data };
    const text = this.#held + data;
    this.#held = '';
    const start = text.indexOf(this.#opening);
    const end = start < 0 ? -1 : text.indexOf('\x07', start);
    if (end >= 0) {
      this.#found = true;
      const exitCode = Number(text.slice(start + this.#opening.length, end));
      return { output: text.slice(0, start) + text.slice(end + 1), exitCode };
    }
    const cut = start >= 0 ? start : text.indexOf('\x1b', text.length - this.#opening.length);
    if (cut < 0) return { output: text };
    const last = start >= 0 ? start : text.lastIndexOf('\x1b');
    if (start < 0 && !this.#opening.startsWith(text.slice(last))) return { output: text };
    this.#held = text.slice(last);
    return { output: text.slice(0, last) };
  }
}
