import { tailOf } from '#shared/text.ts';

/** UTF-16, so that a position in the text is one in the buffer. */
const UNIT_BYTES = 2;

/**
 * The end of a text that grows without limit. It is kept outside the JavaScript heap, which a stream of strings that
 * live for a while would make grow.
 */
export class TextTail {
  /** How much was ever appended. */
  total = 0;
  readonly #limit: number;
  #buffer = Buffer.alloc(0);
  #used = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  append(text: string): void {
    this.total += text.length;
    const kept = text.slice(-this.#limit);
    const bytes = kept.length * UNIT_BYTES;
    if (this.#used + bytes > this.#buffer.length) this.#makeRoom(bytes);
    this.#used += this.#buffer.write(kept, this.#used, 'utf16le');
  }

  /** The position of the oldest text that is kept. */
  get start(): number {
    return Math.max(0, this.total - this.#limit);
  }

  /** The text at a position from `start` on. Either end may fall inside a character. */
  read(position: number, length: number): string {
    const offset = this.#used - (this.total - position) * UNIT_BYTES;
    return this.#buffer.toString('utf16le', offset, Math.min(offset + length * UNIT_BYTES, this.#used));
  }

  /** All that is kept, from its first whole character. */
  last(): string {
    return tailOf(this.read(this.start, this.#limit), this.#limit);
  }

  #makeRoom(bytes: number): void {
    const old = this.#buffer;
    const limit = this.#limit * UNIT_BYTES;
    const size = 2 * Math.min(this.#used + bytes, limit);
    if (size > old.length) this.#buffer = Buffer.alloc(size);
    this.#used = old.copy(this.#buffer, 0, Math.max(0, this.#used - limit), this.#used);
  }
}
