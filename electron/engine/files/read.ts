import { closeSync, constants, openSync, readFileSync, type Stats, statSync } from 'node:fs';
import { formatBytes } from '#shared/text.ts';
import { errorCode } from '../../base/system-errors.ts';

/** Larger files can be viewed and searched, but not edited. */
export const MAX_EDIT_BYTES = 50 * 2 ** 20;

export const isAbsent = (error: unknown): boolean => errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';

export function statIfExists(path: string, stat: (path: string) => Stats = statSync): Stats | undefined {
  try {
    return stat(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** Opens a regular file. Pipes and devices are refused unopened, since reading one may never end. */
export function openFile(path: string): { descriptor: number; size: number } | undefined {
  const stats = statIfExists(path);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${path} is a folder, not a file.`);
  if (!stats.isFile()) throw new Error(`${path} is a pipe, socket or device, not a regular file.`);
  return { descriptor: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), size: stats.size };
}

/** A whole regular file, or nothing when there is none. */
export function readIfExists(path: string, maxBytes = MAX_EDIT_BYTES): Buffer | undefined {
  const file = openFile(path);
  if (!file) return undefined;
  try {
    if (file.size > maxBytes) throw new Error(`${path} is larger than the limit of ${formatBytes(maxBytes)}.`);
    return readFileSync(file.descriptor);
  } finally {
    closeSync(file.descriptor);
  }
}
