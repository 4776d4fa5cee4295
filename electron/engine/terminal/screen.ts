import { TERMINAL_SIZE } from '#shared/terminal-size.ts';
import { headOf } from '#shared/text.ts';
import { EscapeParser } from './escapes.ts';

const { rows: ROWS } = TERMINAL_SIZE;
/** How far up the cursor can reach. */
const LIVE_LINES = 100;
const MAX_LINE_LENGTH = 16_384;
const MAX_COLUMN = 1000;
const ALTERNATE_SCREEN = /^\?(47|1047|1049)$/;

export interface ScreenListener {
  /** Text that can no longer change. */
  settle(text: string): void;
  /** The answer to a program that asked the terminal something. */
  reply(text: string): void;
}

/**
 * The text that a terminal would end up showing. An emulator's grid would not do: it turns tabs into spaces and cuts
 * long lines, and the model copies from this text.
 */
export class Screen {
  columns = TERMINAL_SIZE.columns;
  readonly #listener: ScreenListener;
  readonly #parser = new EscapeParser({
    print: (text) => this.#print(text),
    control: (character, escaped) => (escaped ? this.#escape(character) : this.#control(character)),
    sequence: (parameters, final) => this.#sequence(parameters, final),
  });
  #lines = [''];
  #row = 0;
  #column = 0;
  #saved = { row: 0, column: 0 };
  /** Set while a full-screen program hides the normal screen. */
  #main: { lines: string[]; row: number; column: number } | undefined;

  constructor(listener: ScreenListener) {
    this.#listener = listener;
  }

  /** What follows the settled text. */
  get text(): string {
    return [...(this.#main?.lines ?? []), ...this.#lines].join('\n');
  }

  /** A full-screen program, such as an editor, is showing. */
  get isCovered(): boolean {
    return this.#main !== undefined;
  }

  get cursorLine(): string {
    return this.#lines[this.#row] ?? '';
  }

  write(data: string): void {
    this.#parser.write(data);
    if (this.#lines.length > 2 * LIVE_LINES) this.#scrollOff(Math.min(this.#row, this.#lines.length - LIVE_LINES));
    if (this.#column > MAX_LINE_LENGTH) this.#settleLongLine();
  }

  /** Gives up the lines above the cursor, which then cannot be redrawn. */
  settleLines(): void {
    this.#scrollOff(this.#row);
  }

  get #top(): number {
    return Math.max(0, this.#lines.length - ROWS);
  }

  #settle(text: string): void {
    if (!this.#main) this.#listener.settle(text);
  }

  #scrollOff(count: number): void {
    if (count === 0) return;
    this.#settle(`${this.#lines.splice(0, count).join('\n')}\n`);
    this.#row -= count;
    this.#saved.row = Math.max(0, this.#saved.row - count);
  }

  #settleLongLine(): void {
    this.settleLines();
    const start = headOf(this.cursorLine, this.#column - MAX_COLUMN);
    this.#settle(start);
    this.#lines[0] = this.cursorLine.slice(start.length);
    this.#column -= start.length;
  }

  #print(text: string): void {
    let isFirst = true;
    for (const part of text.split('\r\n')) {
      if (!isFirst) {
        this.#row++;
        this.#column = 0;
      }
      isFirst = false;
      const line = this.#lines[this.#row];
      const column = this.#column;
      if (line === undefined) this.#lines.push(part);
      else if (part)
        this.#lines[this.#row] = line.slice(0, column).padEnd(column) + part + line.slice(column + part.length);
      this.#column += part.length;
    }
  }

  #moveTo(row: number, column = this.#column): void {
    this.#row = Math.max(0, row);
    while (this.#lines.length <= this.#row) this.#lines.push('');
    this.#column = Math.max(0, Math.min(column, Math.max(MAX_COLUMN, this.cursorLine.length)));
  }

  /** Programs count the rows that a long line wraps to. */
  #moveUp(rows: number, column = this.#column): void {
    let row = this.#row;
    for (let left = rows; left > 0 && row > 0;) {
      left -= Math.ceil((this.#lines[--row]?.length || 1) / this.columns);
    }
    this.#moveTo(row, column);
  }

  #moveDown(rows: number, column = this.#column): void {
    this.#moveTo(Math.min(this.#row + rows, this.#top + ROWS - 1), column);
  }

  #control(character: string): void {
    if (character === '\r') this.#column = 0;
    else if (character === '\b') this.#column = Math.max(0, this.#column - 1);
    else if ('\n\v\f'.includes(character)) this.#moveTo(this.#row + 1, 0);
    // NUL separates names in the output of `find -print0` and its kin.
    else if (character === '\0') this.#print('␀');
  }

  #escape(character: string): void {
    if (character === '7') this.#saved = { row: this.#row, column: this.#column };
    // Never above the screen: what follows would be lost among old lines.
    else if (character === '8') this.#moveTo(Math.max(this.#saved.row, this.#top), this.#saved.column);
    else if (character === 'M') this.#moveUp(1);
    else if (character === 'c') {
      this.#eraseScreen(2);
      this.#moveTo(this.#top, 0);
    }
  }

  #sequence(parameters: string, final: string): void {
    if (final === 'm') return;
    if (ALTERNATE_SCREEN.test(parameters) && 'hl'.includes(final)) return this.#switchScreen(final === 'h');
    if (/[^\d;]/.test(parameters)) return;
    const [first = 0, second = 0] = parameters.split(';').map((value) => Math.min(Number(value), MAX_COLUMN));
    const count = first || 1;
    const line = this.cursorLine;
    const column = this.#column;
    switch (final) {
      case 'A':
      case 'F':
        return this.#moveUp(count, final === 'F' ? 0 : column);
      case 'B':
      case 'E':
        return this.#moveDown(count, final === 'E' ? 0 : column);
      case 'C':
        return this.#moveTo(this.#row, column + count);
      case 'D':
        return this.#moveTo(this.#row, column - count);
      case 'G':
        return this.#moveTo(this.#row, count - 1);
      case 'H':
      case 'f':
        return this.#moveTo(this.#top + Math.min(count, ROWS) - 1, second - 1);
      case 'J':
        return this.#eraseScreen(first);
      case 'K':
        return this.#eraseLine(first);
      case 'P':
        return this.#setLine(line.slice(0, column) + line.slice(column + count));
      case 'X':
        return this.#setLine((line.slice(0, column) + ' '.repeat(count) + line.slice(column + count)).trimEnd());
      case 's':
      case 'u':
        return this.#escape(final === 's' ? '7' : '8');
      case 'n':
        return first === 6
          ? this.#listener.reply(`\x1b[${Math.max(1, this.#row - this.#top + 1)};${column + 1}R`)
          : undefined;
      case 'c':
        return this.#listener.reply('\x1b[?1;2c');
    }
  }

  #setLine(text: string): void {
    this.#lines[this.#row] = text;
  }

  #eraseLine(part: number): void {
    const after = part === 1 ? this.cursorLine.slice(this.#column + 1) : '';
    this.#setLine(part === 0 ? this.cursorLine.slice(0, this.#column) : after && ' '.repeat(this.#column + 1) + after);
  }

  #eraseScreen(part: number): void {
    if (part > 2) return;
    this.#eraseLine(part);
    if (part !== 0) this.#lines.fill('', this.#top, this.#row);
    if (part !== 1) this.#lines.fill('', this.#row + 1);
  }

  #switchScreen(toAlternate: boolean): void {
    if (toAlternate === Boolean(this.#main)) return;
    const next = this.#main ?? { lines: [''], row: 0, column: 0 };
    this.#main = toAlternate ? { lines: this.#lines, row: this.#row, column: this.#column } : undefined;
    this.#lines = next.lines;
    this.#moveTo(next.row, next.column);
  }
}
