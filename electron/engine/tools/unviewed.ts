import { toLf } from '#shared/line-diff.ts';
import { ellipsize } from '#shared/text.ts';
import { contentHash, decodeText, isBinary } from '../../base/text.ts';
import { type CallContext, ErrorWithLines } from '../agent/tool.ts';
import { nearestLine } from '../files/match.ts';
import { isNotebook } from '../files/notebook.ts';
import { MAX_EDIT_BYTES, readIfExists, statIfExists } from '../files/read.ts';

const MARGIN = 5;
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 200;

/** The lines around each text or, for a write, from the top. */
function linesInQuestion(text: string, lines: string[], oldTexts: string[]): number[] {
  const ranges = oldTexts.map(toLf).flatMap((old) => {
    const at = text.indexOf(old);
    const first = at >= 0 ? text.slice(0, at).split('\n').length - 1 : nearestLine(lines, old);
    return first === undefined ? [] : [{ start: first - MARGIN, end: first + old.split('\n').length + MARGIN }];
  });
  const isWanted = (line: number) =>
    oldTexts.length === 0 || ranges.some(({ start, end }) => line >= start && line < end);
  return [...lines.keys().filter(isWanted).take(MAX_LINES)];
}

/**
 * The error for a change of a file that the model does not know as it is now. Where it could have read the file unasked,
 * the error shows the lines in question, so that the next try needs no view.
 */
export function unviewedError(
  path: string,
  context: CallContext,
  cause: string,
  advice: string,
  oldTexts: string[] = [],
): Error {
  const stats = context.mayQuote(path) && !isNotebook(path) ? statIfExists(path) : undefined;
  const bytes = stats?.isFile() && stats.size <= MAX_EDIT_BYTES ? readIfExists(path) : undefined;
  const text = bytes && !isBinary(bytes) ? toLf(decodeText(bytes)).replace(/\n$/, '') : '';
  const lines = text.split('\n');
  const shown = text ? linesInQuestion(text, lines, oldTexts.slice(0, MAX_LINES / MARGIN)) : [];
  if (!bytes || shown.length === 0) return new Error(`${cause} ${advice}`);

  const whole = shown.filter((line) => (lines[line]?.length ?? 0) <= MAX_LINE_LENGTH);
  const unseen = [...whole, lines.length]
    .map((end, index) => ({ start: (whole[index - 1] ?? -1) + 1, end }))
    .filter(({ start, end }) => start < end);
  const quoted = shown.map((line) => `${line + 1}|${ellipsize(lines[line] ?? '', MAX_LINE_LENGTH)}`);
  const which = unseen.length === 0 ? 'This is all of it' : `These are ${shown.length} of its ${lines.length} lines`;
  return new ErrorWithLines(
    `${cause} Nothing was changed. ${which} now. If the change still fits, make it again.\n${quoted.join('\n')}`,
    {
      seen: { [path]: contentHash(bytes) },
      unseen: { [path]: unseen },
    },
  );
}
