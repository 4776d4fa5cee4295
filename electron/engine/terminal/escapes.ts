/* oxlint-disable no-control-regex -- Control characters are this file's subject. */

export interface TerminalActions {
  /** Printable text, which may hold tabs and CRLF pairs. */
  print(text: string): void;
  /** A control character, or the character after a lone escape. */
  control(character: string, escaped: boolean): void;
  /** A control sequence, such as `2` and `K`. */
  sequence(parameters: string, final: string): void;
}

/** A string sequence that runs longer was never closed, and must not swallow the rest. */
const MAX_SEQUENCE_LENGTH = 100_000;

const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)|(?<!\r)\n/g;
const ESCAPE = /\x1b(?:\[([0-?]*)[ -/]*([@-~])|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~]|([0-OQ-WYZ\\`-~]))/y;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)$/y;

/** Splits a terminal's output into text and commands, wherever its chunks happen to be cut. */
export class EscapeParser {
  readonly #actions: TerminalActions;
  #unfinished = '';

  constructor(actions: TerminalActions) {
    this.#actions = actions;
  }

  write(chunk: string): void {
    const data = this.#unfinished + chunk;
    this.#unfinished = '';
    for (let at = 0; at < data.length;) {
      CONTROL.lastIndex = at;
      const next = CONTROL.exec(data)?.index ?? data.length;
      if (next > at) this.#actions.print(data.slice(at, next));
      if (next === data.length) return;
      at = next + 1;
      if (data[next] === '\x1b') at = this.#escape(data, next);
      else this.#actions.control(data.charAt(next), false);
    }
  }

  /** Returns where the sequence at `start` ends. */
  #escape(data: string, start: number): number {
    ESCAPE.lastIndex = UNFINISHED.lastIndex = start;
    const match = ESCAPE.exec(data);
    if (match) {
      const [whole, parameters = '', final, single] = match;
      if (final) this.#actions.sequence(parameters, final);
      else if (single) this.#actions.control(single, true);
      return start + whole.length;
    }
    if (data.length - start > MAX_SEQUENCE_LENGTH || !UNFINISHED.test(data)) return start + 1;
    this.#unfinished = data.slice(start);
    return data.length;
  }
}
