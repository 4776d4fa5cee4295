// Between a change's bytes and the text that people review, which has LF line ends and no BOM.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileChangeSummary, FileSides } from '#shared/changes.ts';
import { alignLines, countChangedLines, MAX_EDIT_LENGTH } from '#shared/line-diff.ts';
import { displayPath } from '../../base/paths.ts';
import { decodeText, encodingName, isBinary, RawText } from '../../base/text.ts';
import type { FileChange } from './file-change.ts';
import { largePatch } from './large-patch.ts';

/** A side is absent when the file does not exist on it. */
export interface Sides {
  before?: Uint8Array;
  after?: Uint8Array;
}

export const MAX_DIFF_BYTES = 4 * 2 ** 20;
const EMPTY = new Uint8Array();
/** A lone CR too, since the editor breaks lines there. */
const LINE_END = /(\r\n|\r|\n)/;

export const reviewText = (bytes: Uint8Array): string => decodeText(bytes).replace(/\r\n?/g, '\n');

const LINE_END_NAMES = Object.entries({ LF: /(?<!\r)\n/, CRLF: /\r\n/, CR: /\r(?!\n)/ });

export function lineEndsOf(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  return LINE_END_NAMES.flatMap(([name, pattern]) => (pattern.test(text) ? name : [])).join(' and ');
}

/** The changes that the reviewed text hides. */
function unseenChanges(before: Uint8Array, after: Uint8Array): string {
  const sentence = (subject: string, describe: (bytes: Uint8Array) => string) => {
    const [from, to] = [before, after].map((bytes) => bytes.length > 0 && describe(bytes));
    return from && to && from !== to ? [`${subject} from ${from} to ${to}.`] : [];
  };
  return [...sentence('Line ends change', lineEndsOf), ...sentence('The encoding changes', encodingName)].join(' ');
}

function kindOf(before: Uint8Array, after: Uint8Array): FileSides['kind'] {
  if (isBinary(before) || isBinary(after)) return 'binary';
  return Math.max(before.length, after.length) > MAX_DIFF_BYTES ? 'huge' : 'text';
}

export function sidesOf({ before = EMPTY, after = EMPTY }: Sides): FileSides {
  const kind = kindOf(before, after);
  if (kind === 'text')
    return {
      kind,
      before: reviewText(before),
      after: reviewText(after),
      unseen: unseenChanges(before, after) || undefined,
    };
  const patch = kind === 'huge' ? largePatch(before, after) : undefined;
  return { kind, beforeBytes: before.length, afterBytes: after.length, patch };
}

export function countLines({ before = EMPTY, after = EMPTY }: Sides): { added: number; removed: number } {
  if (kindOf(before, after) !== 'text') return { added: 0, removed: 0 };
  return countChangedLines(reviewText(before), reviewText(after));
}

export const statusOf = (before: unknown, after: unknown): FileChangeSummary['status'] =>
  before ? (after ? 'changed' : 'deleted') : 'added';

export const summarizeChange = (root: string, change: FileChange): FileChangeSummary => ({
  path: displayPath(root, change.path),
  ...(change.from && { from: displayPath(root, change.from) }),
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

  // Where line ends are mixed, a new line takes that of the line whose place it takes.
  let replaced = 0;
  const units = wanted.map((line, at) => {
    if (sides[0]![sources[0]![at]!]) replaced = sources[0]![at]! + 1;
    const kept = sides.map((lines, side) => lines[sources[side]![at]!]).find(Boolean);
    const body = kept?.units ?? moved.get(line) ?? file.toNewUnits(line);
    return at === wanted.length - 1 ? body : body + ((kept ?? sides[0]![replaced])?.end ?? usualEnd);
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
