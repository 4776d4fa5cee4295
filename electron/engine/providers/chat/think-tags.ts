import type { DeltaSink } from '../../agent/model.ts';

const OPENING = '<think>';
const CLOSING = '</think>';

/** Some servers leave a model's reasoning in its text, between tags at the very start. This takes it out as it streams. */
export class ThinkTagSplitter {
  /** Whether the text started with the tag. */
  found = false;
  readonly #write: DeltaSink;
  #stage: 'start' | 'inside' | 'after' | 'text' = 'start';
  /** What may yet turn out to be a tag. */
  #pending = '';

  constructor(write: DeltaSink) {
    this.#write = write;
  }

  add(delta: string): void {
    let text = this.#pending + delta;
    this.#pending = '';
    if (this.#stage === 'start') {
      const start = text.trimStart();
      this.found = start.startsWith(OPENING);
      if (!this.found && OPENING.startsWith(start)) return void (this.#pending = text);
      this.#stage = this.found ? 'inside' : 'text';
      if (this.found) text = start.slice(OPENING.length);
    }
    if (this.#stage === 'inside') {
      const end = text.indexOf(CLOSING);
      const partialTag = text.slice(text.lastIndexOf('<'));
      if (end < 0 && CLOSING.startsWith(partialTag)) this.#pending = partialTag;
      this.#write('reasoning', text.slice(0, end < 0 ? text.length - this.#pending.length : end));
      if (end < 0) return;
      this.#stage = 'after';
      text = text.slice(end + CLOSING.length);
    }
    if (this.#stage === 'after') text = text.trimStart();
    if (!text) return;
    this.#stage = 'text';
    this.#write('text', text);
  }

  end(): void {
    this.#write(this.#stage === 'inside' ? 'reasoning' : 'text', this.#pending);
  }
}
