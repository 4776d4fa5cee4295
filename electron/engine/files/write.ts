import { randomBytes } from 'node:crypto';
import { accessSync, constants, lstatSync, renameSync, type Stats, unlinkSync } from 'node:fs';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '#shared/text.ts';
import { resolvePath } from '../../base/paths.ts';
import { errorCode } from '../../base/system-errors.ts';
import { copyAttributes } from './attributes.ts';
import type { FileChange } from './file-change.ts';
import { readIfExists, statIfExists } from './read.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than the system allows',
  EROFS: 'the file system is read-only',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  ENOTDIR: 'a part of its path is a file',
  EEXIST: 'a part of its path is a file',
};

export const causeOf = (error: unknown): string => CAUSES[String(errorCode(error))] ?? messageOf(error);

export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.lathe-${process.pid}-${randomBytes(6).toString('hex')}.tmp`);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** Removes the temporary files of processes that were killed in the middle of a write. */
export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = /^\.lathe-(\d+)-[\da-f]{12}\.tmp$/.exec(name)?.[1];
    if (pid && hasEnded(Number(pid))) await rm(join(folder, name), { force: true });
  }
}

function checkUnchanged({ path, from, before }: FileChange): void {
  if (from) return [{ path: from, before }, { path }].forEach(checkUnchanged);
  if (resolvePath(path, path) !== path) throw new Error('a symbolic link has taken its place. View it again');
  if (!before && statIfExists(path)) throw new Error('it exists already. View it first');
  if (before && !readIfExists(path, Infinity)?.equals(before)) {
    throw new Error('it has changed on disk since the change was proposed. View it again');
  }
}

/** Whether a new file is known not to do: it would lose the hard links, the owner, or the ACL that Windows keeps. */
export const needsWritingInPlace = ({ nlink, uid }: Stats): boolean =>
  nlink > 1 || process.platform === 'win32' || ![0, uid].includes(process.getuid!());

/**
 * Writes a temporary file and renames it over `path`, so that a crash leaves the old file or the new.
 * `like` is the file that is there, whose links, owner, ACL and extended attributes stay: where a rename would lose
 * one of them, the file is overwritten in place. A new file gets those of the file `attributesOf`, where it can.
 * `check` runs with nothing between it and the change.
 */
export async function replaceFile(
  path: string,
  bytes: Uint8Array,
  options: { like?: Stats; attributesOf?: string; mode?: number; flush?: boolean; check?: () => void } = {},
): Promise<void> {
  const { like, attributesOf, mode = like?.mode, flush = true, check } = options;
  if (like && needsWritingInPlace(like)) return overwriteFile(path, bytes, mode, check);
  const temporary = temporaryBeside(path);
  if (!like) await mkdir(dirname(path), { recursive: true });
  const file = await open(temporary, 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    let canRename;
    try {
      if (!like && attributesOf) await copyAttributes(attributesOf, { path: temporary, file });
      canRename = !like || (await copyAttributes(path, { path: temporary, file }));
      if (canRename) {
        await file.writeFile(bytes);
        if (mode !== undefined) await file.chmod(mode & 0o7777);
        if (flush) await file.datasync();
      }
    } finally {
      await file.close();
    }
    if (!canRename) {
      unlinkSync(temporary);
      check?.();
      return await overwriteFile(path, bytes, mode, check);
    }
    check?.();
    renameSync(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

async function overwriteFile(path: string, bytes: Uint8Array, mode?: number, check?: () => void): Promise<void> {
  const file = await open(path, constants.O_RDWR | constants.O_NOFOLLOW);
  try {
    const { size, mode: oldMode } = await file.stat();
    check?.();
    if (mode !== undefined && (mode & 0o7777) !== (oldMode & 0o7777)) await file.chmod(mode & 0o7777);
    const writeRange = async (start: number, end: number) => {
      for (let at = start; at < end;) at += (await file.write(bytes, at, end - at, at)).bytesWritten;
    };
    // The part that needs new space goes first: if the disk is full, no old byte has been touched.
    await writeRange(size, bytes.length).catch(async (error: unknown) => {
      await file.truncate(size);
      throw error;
    });
    await writeRange(0, Math.min(size, bytes.length));
    await file.truncate(bytes.length);
    await file.datasync();
  } finally {
    await file.close();
  }
}

/**
 * Writes, moves or deletes a file if it still holds its `before`. A move leaves the bytes as they are.
 * `keepBefore` runs first, and can stop the change by throwing. So can `signal`, until the last moment.
 */
export async function writeChange(
  change: FileChange,
  keepBefore: (stats?: Stats) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const { path, from, after } = change;
  const check = () => {
    signal?.throwIfAborted();
    checkUnchanged(change);
  };
  try {
    check();
    const stats = statIfExists(from ?? path, lstatSync);
    if (stats && !from) {
      // A rename would get past the file's own permissions.
      if ((stats.mode & 0o222) === 0) throw new Error('it is read-only');
      accessSync(path, constants.W_OK);
    }
    await keepBefore(stats);
    if (from) {
      await mkdir(dirname(path), { recursive: true });
      check();
      renameSync(from, path);
    } else if (!after) {
      check();
      unlinkSync(path);
    } else await replaceFile(path, after, { like: stats, check });
  } catch (error) {
    const what = from ? `${from} was not moved` : `${path} was not ${after ? 'written' : 'deleted'}`;
    throw new Error(`${what}: ${signal?.aborted ? 'the turn was stopped' : causeOf(error).replace(/\.$/, '')}.`, {
      cause: error,
    });
  }
}
