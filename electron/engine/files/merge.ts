import { hunksBetween, linesOf } from '#shared/line-diff.ts';
import { isBinary, RawText } from '../../base/text.ts';

/**
 * Makes in `target` the change that leads from `base` to `wanted`. Nothing when `target` differs from `base`
 * in the same lines, or is not text.
 */
export function mergeText(base: Uint8Array, wanted: Uint8Array, target: Uint8Array): Uint8Array | undefined {
  const sides = [base, wanted, target];
  if (sides.some((side) => isBinary(side))) return undefined;
  const texts = sides.map((bytes) => new RawText(bytes));
  if (new Set(texts.map(({ encoding }) => encoding)).size > 1) return undefined;

  const [baseLines = [], wantedLines = [], targetLines = []] = texts.map(({ units }) => linesOf(units));
  const editsTo = (lines: string[]) =>
    hunksBetween(baseLines, lines).map(({ before, after }) => ({
      ...before,
      text: lines.slice(after.start, after.end).join(''),
    }));
  const edits = [...editsTo(wantedLines), ...editsTo(targetLines)].sort((a, b) => a.start - b.start || a.end - b.end);

  let merged = '';
  let last: (typeof edits)[number] | undefined;
  for (const edit of edits) {
    if (last?.start === edit.start && last.end === edit.end && last.text === edit.text) continue;
    if (last && (edit.start < last.end || edit.start === last.start)) return undefined;
    merged += baseLines.slice(last?.end ?? 0, edit.start).join('');
    if (merged && edit.text && !merged.endsWith('\n')) return undefined;
    merged += edit.text;
    last = edit;
  }
  merged += baseLines.slice(last?.end ?? 0).join('');
  return texts[2]!.toBytes(merged);
}
