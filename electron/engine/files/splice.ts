import { alignLines, linesOf, toLf } from '#shared/line-diff.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { hasOnlyCrEnds, RawText } from '../../base/text.ts';
import { spelledOut } from './look-alikes.ts';
import { looseMatches, type Match, nearestLine } from './match.ts';

export interface Edit {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export interface Spliced {
  replacements: number;
  /** The match needed the file's own indentation or trailing space. */
  loose: boolean;
}

const MAX_QUOTED_LINES = 30;
const MAX_QUOTED_PLACES = 5;
const BLOCK_LENGTH = 16_000;

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

/** Lines as `view` numbers them, but quoted, so that tabs and trailing spaces show. */
const quote = (file: RawText, lines: string[], from: number, count: number) =>
  lines
    .slice(from, from + Math.min(count, MAX_QUOTED_LINES))
    .map((line, n) => `${from + n + 1}|${spelledOut(ellipsize(file.toText(line), 300))}`)
    .join('\n');

function notFound(file: RawText, text: string, edit: Edit): Error {
  const old = file.toUnits(toLf(edit.old_string));
  const lines = text.split('\n');
  const nearest = nearestLine(lines, old);
  const parts = ['old_string was not found in the file.'];
  if (edit.old_string.includes('\ufffd')) {
    parts.push('U+FFFD stands for bytes that are not valid UTF-8, and matches nothing: choose text without it.');
  }
  if (/^ *\d+\|/.test(old)) parts.push('Leave out the line numbers that view adds.');
  if (nearest !== undefined) {
    parts.push(`The nearest block, with each line quoted:\n${quote(file, lines, nearest, linesOf(old).length)}`);
  }
  return new Error(parts.join(' '));
}

function ambiguous(file: RawText, text: string, matches: Match[], loose: boolean): Error {
  const lines = toLf(text).split('\n');
  const places = matches.slice(0, MAX_QUOTED_PLACES).map(({ start }) => quote(file, lines, lineAt(text, start) - 1, 1));
  return new Error(
    `old_string matches ${countOf(matches.length, 'place')}${loose ? ' once indentation is set aside' : ''}. ` +
      `Add surrounding lines to make it unique, or set replace_all. Matches start on:\n${places.join('\n')}`,
  );
}

/** Moves matches from the text with LF line ends to the file's own. They are in order. */
function locate(units: string, matches: Match[]): Match[] {
  const walker = () => {
    let skipped = 0;
    let next = units.indexOf('\r\n');
    return (offset: number) => {
      for (; next >= 0 && next < offset + skipped; skipped++) next = units.indexOf('\r\n', next + 2);
      return offset + skipped;
    };
  };
  const [startAt, endAt] = [walker(), walker()];
  return matches.map((match) => ({ ...match, start: startAt(match.start), end: endAt(match.end) }));
}

/** Lines that stay keep their line ends, and the others take that of the line they replace or join. */
function withLineEnds(units: string, { start, end, replacement }: Match): string {
  if (!replacement.includes('\n')) return replacement;
  const following = units.indexOf('\n', start);
  const nearby = following < 0 ? units.lastIndexOf('\n') : following;
  const lineEnd = units[nearby - 1] === '\r' ? '\r\n' : '\n';
  const [old, fresh] = [linesOf(units.slice(start, end)), linesOf(replacement)];
  const sources = alignLines(old.map(toLf), fresh);
  return fresh.map((line, at) => old[sources[at]!] ?? line.replace('\n', lineEnd)).join('');
}

/** Where `old`, which has LF line ends, ends if it starts at `start` with any line ends. Else -1. */
function endOfMatch(units: string, start: number, oldLines: string[]): number {
  let at = start;
  for (const [index, line] of oldLines.entries()) {
    if (index > 0 && units.startsWith('\r\n', at)) at++;
    if ((index > 0 && units[at++] !== '\n') || !units.startsWith(line, at)) return -1;
    at += line.length;
  }
  return at;
}

/**
 * Searches the file's own text, which spares a copy of it for each edit.
 * `overlapping` also finds those that share text with the one before, which make an edit just as ambiguous.
 */
function exactSpans(units: string, old: string, replacement: string, overlapping: boolean): Match[] {
  const oldLines = old.split('\n');
  const spans: Match[] = [];
  const opening = oldLines[0] || '\n';
  for (let at = units.indexOf(opening); at >= 0;) {
    const start = opening === '\n' && units[at - 1] === '\r' ? at - 1 : at;
    const end = endOfMatch(units, start, oldLines);
    // A lone CR at the end of `old` is no part of a CRLF.
    const isMatch = end >= 0 && !(units[end - 1] === '\r' && units[end] === '\n');
    if (isMatch) spans.push({ start, end, replacement });
    at = units.indexOf(opening, isMatch && !overlapping ? end : at + 1);
  }
  return spans;
}

/** Cuts text after line ends. */
function blocksOf(units: string): string[] {
  const blocks: string[] = [];
  for (let start = 0; start < units.length;) {
    const end = units.indexOf('\n', start + BLOCK_LENGTH) + 1 || units.length;
    blocks.push(units.slice(start, end));
    start = end;
  }
  return blocks;
}

/** The run of blocks that holds every exact match of `old`, and a line on either side. */
function blocksAround(blocks: string[], old: string): [from: number, to: number] {
  const opening = old.split('\n', 1)[0]!;
  const holdsOpening = (block: string) => block.includes(opening);
  let to = blocks.findLastIndex(holdsOpening) + 1;
  // CRLF can make a match twice as long as `old`.
  for (let reach = 2 * old.length; reach > 0 && to < blocks.length; to++) reach -= blocks[to]!.length;
  return [Math.max(0, blocks.findIndex(holdsOpening) - 1), to];
}

/** A file's text through any number of edits. No byte outside the replaced spans changes. */
export class EditedText {
  readonly #file: RawText;
  /** Such a file is edited with LF in their place. */
  readonly #endsInCr: boolean;
  /** In blocks, so that an edit copies only the text near it. */
  #blocks: string[];

  constructor(bytes: Uint8Array) {
    this.#file = new RawText(bytes);
    this.#endsInCr = hasOnlyCrEnds(this.#file.units);
    this.#blocks = blocksOf(this.#withoutCr(this.#file.units));
  }

  get isEmpty(): boolean {
    return this.#blocks.length === 0;
  }

  get bytes(): Uint8Array {
    const units = this.#blocks.join('');
    return this.#file.toBytes(this.#endsInCr ? units.replaceAll('\n', '\r') : units);
  }

  apply(given: Edit): Spliced {
    const [file, blocks] = [this.#file, this.#blocks];
    const edit = {
      ...given,
      old_string: this.#withoutCr(given.old_string),
      new_string: this.#withoutCr(given.new_string),
    };
    const old = file.toUnits(toLf(edit.old_string));
    const replacement = file.toNewUnits(toLf(edit.new_string));
    if (old === replacement) throw new Error('old_string and new_string are the same, line ends aside.');

    let [from, to] = blocksAround(blocks, old);
    let units = blocks.slice(from, to).join('');
    let spans = exactSpans(units, old, replacement, !edit.replace_all);
    // A loose match may be anywhere, and an error numbers the lines from the top.
    if (spans.length === 0 || (spans.length > 1 && !edit.replace_all)) {
      [from, to, units] = [0, blocks.length, blocks.join('')];
      spans = exactSpans(units, old, replacement, !edit.replace_all);
    }
    const loose = spans.length === 0;
    if (loose) spans = locate(units, looseMatches(toLf(units), old, replacement));
    if (spans.length === 0) throw notFound(file, toLf(units), edit);
    if (spans.length > 1 && !edit.replace_all) {
      const asSent = file.toUnits(edit.old_string);
      const exact = spans.filter(({ start, end }) => units.slice(start, end) === asSent);
      if (exact.length !== 1) throw ambiguous(file, units, spans, loose);
      spans = exact;
    }

    const parts: string[] = [];
    let done = 0;
    for (const span of spans) {
      if (span.start < done) continue;
      parts.push(units.slice(done, span.start) + withLineEnds(units, span));
      done = span.end;
    }
    this.#blocks = blocks.slice(0, from).concat(blocksOf(parts.join('') + units.slice(done)), blocks.slice(to));
    return { replacements: parts.length, loose };
  }

  #withoutCr(text: string): string {
    return this.#endsInCr ? text.replace(/\r\n?/g, '\n') : text;
  }
}
