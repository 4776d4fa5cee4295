import { alignLines, linesOf, toLf } from '#shared/line-diff.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { hasOnlyCrEnds, RawText } from '../../base/text.ts';
import { spelledOut } from './look-alikes.ts';
import { exactMatches, looseMatches, type Match, nearestLine } from './match.ts';

export interface Edit {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export interface Spliced {
  bytes: Uint8Array;
  replacements: number;
  /** The match needed the file's own indentation or trailing space. */
  loose: boolean;
}

const MAX_QUOTED_LINES = 30;
const MAX_QUOTED_PLACES = 5;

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
  const lines = text.split('\n');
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

function spliceCrFile(file: RawText, edit: Edit): Spliced {
  const withLf = (text: string) => text.replace(/\r\n?/g, '\n');
  const strings = { old_string: withLf(edit.old_string), new_string: withLf(edit.new_string) };
  const spliced = splice(file.toBytes(withLf(file.units)), { ...edit, ...strings });
  return { ...spliced, bytes: file.toBytes(new RawText(spliced.bytes).units.replaceAll('\n', '\r')) };
}

/** Applies one edit. No byte outside the replaced spans changes. */
export function splice(bytes: Uint8Array, edit: Edit): Spliced {
  const file = new RawText(bytes);
  if (hasOnlyCrEnds(file.units)) return spliceCrFile(file, edit);
  const text = toLf(file.units);
  const old = file.toUnits(toLf(edit.old_string));
  const replacement = file.toNewUnits(toLf(edit.new_string));
  if (old === replacement) throw new Error('old_string and new_string are the same, line ends aside.');

  let matches = exactMatches(text, old, replacement, !edit.replace_all);
  const loose = matches.length === 0;
  if (loose) matches = looseMatches(text, old, replacement);
  if (matches.length === 0) throw notFound(file, text, edit);

  let spans = locate(file.units, matches);
  if (spans.length > 1 && !edit.replace_all) {
    const asSent = file.toUnits(edit.old_string);
    spans = spans.filter(({ start, end }) => file.units.slice(start, end) === asSent);
    if (spans.length !== 1) throw ambiguous(file, text, matches, loose);
  }

  const parts: string[] = [];
  let done = 0;
  for (const span of spans) {
    if (span.start < done) continue;
    parts.push(file.units.slice(done, span.start) + withLineEnds(file.units, span));
    done = span.end;
  }
  return { bytes: file.toBytes(parts.join('') + file.units.slice(done)), replacements: parts.length, loose };
}
