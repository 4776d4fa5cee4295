import { countOf, headOf, tailOf } from '#shared/text.ts';
import { SavedOutput } from './saved-output.ts';
import { Screen } from './screen.ts';
import { TextTail } from './text-tail.ts';

export const MAX_RESULT_LENGTH = 30_000;
const HEAD_LENGTH = 10_000;
const TAIL_LENGTH = MAX_RESULT_LENGTH - HEAD_LENGTH;
/** When output is shortened, the cut moves at most this far to fall between lines. */
const LINE_SLACK = 500;

/** The length of the whole lines that both texts start with, or of `text` if `told` starts with all of it. */
function alreadyTold(text: string, told: string): number {
  if (told.startsWith(text)) return text.length;
  let same = 0;
  while (same < told.length && text[same] === told[same]) same++;
  return text.slice(0, same).lastIndexOf('\n') + 1;
}

/** A command's output as the model reads it: each part once, and in bounded memory. */
export class CommandOutput {
  readonly screen: Screen;
  readonly #saved: SavedOutput;
  readonly #secrets = new Set<string>();
  #head = '';
  #tail = new TextTail(MAX_RESULT_LENGTH);
  /** The screen's text at the last reading, less what has settled since. */
  #told = '';
  #closing: Promise<void> | undefined;

  constructor(path: string, reply: (text: string) => void) {
    this.#saved = new SavedOutput(path);
    this.screen = new Screen({ settle: (text) => this.#settle(text), reply });
  }

  /** From now on `secret` is masked, should the program print it. */
  hide(secret: string): void {
    this.#secrets.add(secret);
  }

  /** The output since the last call. A line that has changed since is given again. */
  async takeNew(): Promise<string> {
    const live = this.#closing ? '' : this.#mask(this.screen.text);
    const fresh = live.slice(alreadyTold(live, this.#told));
    const length = this.#tail.total + fresh.length;
    const head = headOf(this.#head + fresh, HEAD_LENGTH);
    const end = this.#tail.last() + fresh;
    this.#told = live;
    this.#head = '';
    this.#tail = new TextTail(MAX_RESULT_LENGTH);
    if (length <= MAX_RESULT_LENGTH) return tidy(end);

    if (fresh.length > TAIL_LENGTH - LINE_SLACK) this.screen.settleLines();
    const tail = tailOf(end, TAIL_LENGTH);
    const headEnd = head.lastIndexOf('\n') + 1;
    const first = headEnd > head.length - LINE_SLACK ? head.slice(0, headEnd) : head;
    const last = tail.slice(tail.slice(0, LINE_SLACK).indexOf('\n') + 1);
    const missing = countOf(length - first.length - last.length, 'character');
    const notice = `[… ${missing} of the output left out. ${await this.#saved.describe()} …]`;
    return tidy(`${first.replace(/\n$/, '')}\n${notice}\n${last}`);
  }

  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#settle(this.screen.text);
    this.#secrets.clear();
    return (this.#closing = this.#saved.close(this.#tail.total > MAX_RESULT_LENGTH));
  }

  #mask(text: string): string {
    let masked = text;
    for (const secret of this.#secrets) masked = masked.replaceAll(secret, '[hidden input]');
    return masked;
  }

  #settle(raw: string): void {
    const text = this.#mask(raw);
    this.#saved.append(text);
    const told = alreadyTold(text, this.#told);
    this.#told = told === text.length ? this.#told.slice(told) : '';
    const fresh = text.slice(told);
    if (this.#head.length <= HEAD_LENGTH) this.#head += fresh;
    this.#tail.append(fresh);
  }
}

/** Overwriting part of a line can leave half a character. */
const tidy = (text: string) => text.trimEnd().toWellFormed();
