// A proposed change, and a file that someone has saved since.
import { lstatSync } from 'node:fs';
import { type FileChange, sameBytes } from './file-change.ts';
import { mergeText } from './merge.ts';
import { readIfExists, statIfExists } from './read.ts';

/** The change as it would replace what the file holds now. Nothing, if it can no longer be made at all. */
export function overDisk(change: FileChange): FileChange | undefined {
  const { path, from, before, after } = change;
  if (from && statIfExists(path, lstatSync)) return undefined;
  if (statIfExists(from ?? path)?.isFile() === false) return undefined;
  const now = readIfExists(from ?? path, Infinity);
  if (sameBytes(before, now)) return change;
  return now ? { ...change, before: now } : after && { path, after };
}

/** The change, merged with what was saved since it was proposed. Nothing, if both touch the same lines. */
export function rebaseChange(change: FileChange, replacing = overDisk(change)): FileChange | undefined {
  if (replacing === change) return change;
  const { before, after } = change;
  const now = replacing?.before;
  if (!now || !after) return undefined;
  if (sameBytes(now, after)) return replacing;
  const merged = before && (sameBytes(before, after) ? now : mergeText(before, after, now));
  return merged && { ...change, before: now, after: merged };
}
