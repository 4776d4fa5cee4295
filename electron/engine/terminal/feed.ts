import type { TerminalOutput } from '#shared/api/shell.ts';
import { headOf } from '#shared/text.ts';
import { endsInTime } from '../../base/timeout.ts';
import { TextTail } from './text-tail.ts';

const REPLAY_LENGTH = 256_000;
/** The most that a window draws at once. */
const READ_LENGTH = 32_000;
/** A read gives up after this long, in case its window has closed. */
const READ_TIMEOUT_MS = 30_000;

/** A terminal's raw output, for the window. Readers go at their own pace, and never hold the program up. */
export class Feed {
  readonly #output = new TextTail(REPLAY_LENGTH);
  #delivered = 0;
  #ended = false;
  #news: PromiseWithResolvers<void> | undefined;

  push(data: string): void {
    this.#output.append(data);
    this.#wake();
  }

  end(): void {
    this.#ended = true;
    this.#wake();
  }

  async read(from: number): Promise<TerminalOutput> {
    if (from >= this.#output.total && !this.#ended) {
      await endsInTime((this.#news ??= Promise.withResolvers()).promise, { ms: READ_TIMEOUT_MS });
    }
    const { total } = this.#output;
    const skipped = from < this.#output.start;
    const start = skipped ? this.#firstLine() : Math.min(from, total);
    const replayed = start < this.#delivered;
    const length = replayed ? Math.min(READ_LENGTH, this.#delivered - start) : READ_LENGTH;
    const data = headOf(this.#output.read(start, length + 1), length);
    const next = start + data.length;
    this.#delivered = Math.max(this.#delivered, next);
    return { data, next, skipped, replayed, ended: this.#ended && next === total };
  }

  /** A line's start is the likeliest place to be outside an escape sequence. */
  #firstLine(): number {
    const { start } = this.#output;
    return start + this.#output.read(start, 1000).indexOf('\n') + 1;
  }

  #wake(): void {
    this.#news?.resolve();
    this.#news = undefined;
  }
}
