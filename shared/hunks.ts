// Hunks of LF text. Its lines are those of an editor: a final line end starts one more, empty line.
import { type Hunk, hunksBetween, type LineRange } from './line-diff.ts';

/** `text`, with the lines in `range` replaced by those of `source` in `sourceRange`. */
export function replaceLines(text: string, range: LineRange, source: string, sourceRange: LineRange): string {
  const lines = text.split('\n');
  const taken = source.split('\n').slice(sourceRange.start, sourceRange.end);
  return [...lines.slice(0, range.start), ...taken, ...lines.slice(range.end)].join('\n');
}

const touches = (a: LineRange, b: LineRange) => a.start <= b.end && b.start <= a.end;

/**
 * The parts of a proposal that the user has dropped: `before` is their place in the current text, and `after` in the
 * proposal. `changed` are the ranges of the current text that differ from the file.
 */
export const droppedHunks = (current: string, proposed: string, changed: LineRange[]): Hunk[] =>
  hunksBetween(current.split('\n'), proposed.split('\n')).filter(
    (hunk) => !changed.some((range) => touches(range, hunk.before)),
  );
