// Between a change's bytes and the text that people review, which has LF line ends and no BOM.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileChangeSummary, FileSides } from '#shared/changes.ts';
import { alignLines, type Hunk, hunksBetween, linesOf, MAX_EDIT_LENGTH } from '#shared/line-diff.ts';
import type { FileChange } from './file-change.ts';
import { displayPath } from './paths.ts';
import { decodeText, isBinary, RawText } from './text.ts';

/** A side is absent when the file does not exist on it. */
export interface Sides {
  before?: Uint8Array;
  after?: Uint8Array;
}

export const MAX_DIFF_BYTES = 4 * 2 ** 20;
const EMPTY = new Uint8Array();
/** A lone CR too, since the editor breaks lines there. */
const LINE_END = /(\r\n|\r|\n)/;

const reviewText = (bytes: Uint8Array) => decodeText(bytes).replace(/\r\n?/g, '\n');

export function sidesOf({ before = EMPTY, after = EMPTY }: Sides): FileSides {
  const sizes = { beforeBytes: before.length, afterBytes: after.length };
  if (isBinary(before) || isBinary(after)) return { kind: 'binary', ...sizes };
  if (Math.max(before.length, after.length) > MAX_DIFF_BYTES) return { kind: 'huge', ...sizes };
  return { kind: 'text', before: reviewText(before), after: reviewText(after) };
}

export function countLines(change: Sides): { added: number; removed: number } {
  const sides = sidesOf(change);
  if (sides.kind !== 'text') return { added: 0, removed: 0 };
  const hunks = hunksBetween(linesOf(sides.before), linesOf(sides.after));
  const total = (side: keyof Hunk) => hunks.reduce((sum, hunk) => sum + hunk[side].end - hunk[side].start, 0);
  return { added: total('after'), removed: total('before') };
}

export const statusOf = (before: unknown, after: unknown): FileChangeSummary['status'] =>
  before ? (after ? 'changed' : 'deleted') : 'added';

export const summarizeChange = (root: string, change: Sides & { path: string }): FileChangeSummary => ({
  path: displayPath(root, change.path),
  status: statusOf(change.before, change.after),
  ...countLines(change),
});

function splitLines(file: RawText) {
  const parts = file.units.split(LINE_END);
  const lines = [];
  for (let at = 0; at < parts.length; at += 2) {
    lines.push({ units: parts[at]!, text: file.toText(parts[at]!), end: parts[at + 1] });
  }
  return lines;
}

/** The bytes of the reviewed `text`. Each line that either side has keeps its bytes and its line end. */
export function reviseBytes({ before, after = EMPTY }: Sides, text: string): Uint8Array {
  if (text === reviewText(after)) return after;
  if (before && text === reviewText(before)) return before;

  const file = new RawText(after);
  const original = before && !isBinary(before) ? new RawText(before) : undefined;
  const sides = [file, ...(original?.encoding === file.encoding ? [original] : [])].map(splitLines);
  const wanted = text.split('\n');
  const sources = sides.map((lines) =>
    alignLines(
      lines.map((line) => line.text),
      wanted,
    ),
  );
  const all = sides.flat();
  const moved = new Map(all.map((line) => [line.text, line.units]));
  const count = (end: string) => all.filter((line) => line.end === end).length;
  const usualEnd = ['\n', '\r\n', '\r'].reduce((usual, end) => (count(end) > count(usual) ? end : usual));

  const units = wanted.map((line, at) => {
    const kept = sides.map((lines, side) => lines[sources[side]![at]!]).find(Boolean);
    const body = kept?.units ?? moved.get(line) ?? file.toNewUnits(line);
    return at === wanted.length - 1 ? body : body + (kept?.end ?? usualEnd);
  });
  return file.toBytes(units.join(''));
}

export const reviseChange = (change: FileChange, text: string): FileChange => ({
  ...change,
  after: reviseBytes(change, text),
});

/** A patch between two texts, for the model to read. */
export const unifiedDiff = (name: string, before: string, after: string): string =>
  createTwoFilesPatch(name, name, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength: MAX_EDIT_LENGTH,
  }) ?? `${name} differs in too many lines to show. View it for its text.`;
