import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statIfExists } from '../files/read.ts';

const MAX_POINTER_BYTES = 8192;

function readPointer(file: string): string {
  const stats = statIfExists(file);
  return stats?.isFile() && stats.size < MAX_POINTER_BYTES ? readFileSync(file, 'utf8').trim() : '';
}

/** The branch, or the start of a detached commit's id. Read from git's files: it is asked for often, and git need not be installed. */
export function branchOf(folder: string): string | undefined {
  const worktree = /^gitdir: (.+)/.exec(readPointer(join(folder, '.git')))?.[1];
  const head = readPointer(resolve(folder, worktree ?? '.git', 'HEAD'));
  if (!head) return dirname(folder) === folder ? undefined : branchOf(dirname(folder));
  // A reftable repository keeps `.invalid` here.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[\da-f]{7}/.exec(head)?.[0];
}
