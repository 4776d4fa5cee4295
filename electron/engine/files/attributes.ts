import { spawn } from 'node:child_process';
import { constants, existsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { ignoreSystemError } from '../../base/system-errors.ts';

/** Node has no call for ACLs or extended attributes. The system's own `cp` has, and is never looked for on a PATH. */
const COPY_PROGRAM = ['/bin/cp', '/usr/bin/cp', '/run/current-system/sw/bin/cp'].find((path) => existsSync(path));
const COPY_TIMEOUT_MS = 10_000;

/**
 * Gives a new, empty file the owner, group, ACL and extended attributes of the file at `path`. False where that cannot
 * be done: on Windows, with BusyBox, or when the file belongs to somebody else.
 */
export async function copyAttributes(path: string, target: { path: string; file: FileHandle }): Promise<boolean> {
  if (!COPY_PROGRAM || process.platform === 'win32') return false;
  const source = await open(path, constants.O_NONBLOCK | constants.O_NOFOLLOW).catch(ignoreSystemError);
  if (!source) return false;
  try {
    const wanted = await source.stat();
    if (!wanted.isFile()) return false;
    const args =
      process.platform === 'linux'
        ? // By descriptor, since a command could put a link or a pipe in the place of either.
          ['--attributes-only', '--preserve=mode,ownership,xattr', '-L', '/proc/self/fd/3', '/proc/self/fd/4']
        : ['-p', '--', path, target.path];
    const hasCopied = await new Promise<boolean>((resolve) => {
      const stdio = ['ignore' as const, 'ignore' as const, 'ignore' as const, source.fd, target.file.fd];
      spawn(COPY_PROGRAM, args, { env: {}, stdio, timeout: COPY_TIMEOUT_MS })
        .on('error', () => resolve(false))
        .on('exit', (status) => resolve(status === 0));
    });
    const { uid, gid, size } = await target.file.stat();
    // The `cp` of macOS copies the bytes as well.
    if (size > 0) await target.file.truncate(0);
    return hasCopied && uid === wanted.uid && gid === wanted.gid;
  } finally {
    await source.close();
  }
}
