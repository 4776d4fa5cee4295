import { diffArrays } from 'diff';

/** The diff's time grows with the square of this. Past it, the differing middle counts as one hunk. */
export const MAX_EDIT_LENGTH = 1000;

/** Lines `start` to `end` (exclusive, from 0) of one side. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Hunk {
  before: LineRange;
  after: LineRange;
}

/** For each line of `after`, the index of the same line in `before`, or -1. */
export function alignLines(before: string[], after: string[]): number[] {
  const sources = after.map(() => -1);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  for (; head < shorter && before[head] === after[head]; head++) sources[head] = head;
  let tail = 1;
  for (; head + tail <= shorter && before.at(-tail) === after.at(-tail); tail++) {
    sources[after.length - tail] = before.length - tail;
  }

  // Lines that only one side has cannot match, and leaving them out makes a rewrite cheap to compare.
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail + 1);
  const shared = (lines: string[], other: string[]) => {
    const known = new Set(middle(other));
    return middle(lines).flatMap((text, at) => (known.has(text) ? [{ text, at: head + at }] : []));
  };
  const [left, right] = [shared(before, after), shared(after, before)];
  const texts = (lines: typeof left) => lines.map(({ text }) => text);
  let [l, r] = [0, 0];
  for (const part of diffArrays(texts(left), texts(right), { maxEditLength: MAX_EDIT_LENGTH }) ?? []) {
    if (part.added) r += part.count;
    else if (part.removed) l += part.count;
    else for (let n = 0; n < part.count; n++) sources[right[r++]!.at] = left[l++]!.at;
  }
  return sources;
}

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [l, r] = [0, 0];
  for (const [at, source] of [...alignLines(before, after), before.length].entries()) {
    if (source < 0) continue;
    if (source > l || at > r) hunks.push({ before: { start: l, end: source }, after: { start: r, end: at } });
    [l, r] = [source + 1, at + 1];
  }
  return hunks;
}

/** Each line with its line end. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function countChangedLines(before: string, after: string): { added: number; removed: number } {
  const hunks = hunksBetween(linesOf(before), linesOf(after));
  const total = (side: keyof Hunk) => hunks.reduce((sum, hunk) => sum + hunk[side].end - hunk[side].start, 0);
  return { added: total('after'), removed: total('before') };
}

export const toLf = (text: string): string => text.replaceAll('\r\n', '\n');
