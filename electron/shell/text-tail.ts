import { tailOf } from '#shared/text.ts';

/** The end of a text that grows without limit. Old pieces are dropped whole, so appending copies nothing. */
export class TextTail {
  /** How much was ever appended. */
  total = 0;
  readonly #limit: number;
  #pieces: string[] = [];
  #length = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  append(text: string): void {
    // Small pieces are merged, or dropping the first would mean moving very many.
    if ((this.#pieces.at(-1)?.length ?? Infinity) < 1024) this.#pieces.push(this.#pieces.pop() + text);
    else this.#pieces.push(text);
    this.total += text.length;
    this.#length += text.length;
    while (this.#length - (this.#pieces[0]?.length ?? 0) >= this.#limit) {
      this.#length -= this.#pieces.shift()?.length ?? 0;
    }
  }

  /** At most the last `length` units, never starting inside a character. */
  last(length = this.#limit): string {
    const wanted = Math.min(length, this.#limit);
    let first = this.#pieces.length;
    for (let found = 0; first > 0 && found < wanted;) found += this.#pieces[--first]?.length ?? 0;
    return tailOf(this.#pieces.slice(first).join(''), wanted);
  }
}
