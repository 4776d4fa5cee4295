import { structuredPatch } from 'diff';
import { MAX_EDIT_LENGTH } from '#shared/line-diff.ts';
import { decodeText, encodingOf } from '../../base/text.ts';

const MAX_PATCH_LENGTH = 50_000;
/** From the first difference to the last. */
const MAX_SPAN_BYTES = 4 * 2 ** 20;
const NEWLINE = 0x0a;

/** The changed lines of a file that is too large for the editor. Nothing, unless all of them can be shown. */
export function largePatch(before: Uint8Array, after: Uint8Array): string | undefined {
  if (encodingOf(before) !== 'utf-8' || encodingOf(after) !== 'utf-8') return undefined;
  const shorter = Math.min(before.length, after.length);
  let [start, skippedLines] = [0, 0];
  for (let at = 0; at < shorter && before[at] === after[at]; at++) {
    if (before[at] === NEWLINE) [start, skippedLines] = [at + 1, skippedLines + 1];
  }
  let tail = 0;
  for (let n = 1; start + n <= shorter && before[before.length - n] === after[after.length - n]; n++) {
    if (before[before.length - n] === NEWLINE) tail = n - 1;
  }
  if (Math.max(before.length, after.length) - start - tail > MAX_SPAN_BYTES) return undefined;

  const middle = (bytes: Uint8Array) => decodeText(bytes.subarray(start, bytes.length - tail));
  const options = { context: 0, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch('', '', middle(before), middle(after), '', '', options)?.hunks;
  const patch = hunks
    ?.map(({ oldStart, lines }) => [`Line ${skippedLines + oldStart}`, ...lines].join('\n'))
    .join('\n\n');
  return patch && patch.length <= MAX_PATCH_LENGTH ? patch.replaceAll('\r\n', '\n').replace(/\r$/, '') : undefined;
}
