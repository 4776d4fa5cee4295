import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../../base/text.ts';

const MAX_BYTES = 200_000;

/** The text of a file of instructions, with LF line ends; nothing if there is no such file. Throws with the cause. */
export function readInstructions(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1000} kB`);
  return decodeText(readFileSync(path)).replace(/\r\n?/g, '\n').trim();
}

/** True of text that was saved in a legacy code page, or in UTF-16 with no byte order mark. */
export const isGarbled = (text: string): boolean => text.includes('\ufffd') || text.includes('\0');
