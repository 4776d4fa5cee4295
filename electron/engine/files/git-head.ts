import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statIfExists } from './read.ts';

const MAX_POINTER_BYTES = 8192;

function readPointer(file: string): string {
  const stats = statIfExists(file);
  return stats?.isFile() && stats.size < MAX_POINTER_BYTES ? readFileSync(file, 'utf8').trim() : '';
}

/** Read from git's files: it is asked for often, and git need not be installed. */
function gitDirOf(folder: string): string | undefined {
  const gitDir = resolve(folder, /^gitdir: (.+)/.exec(readPointer(join(folder, '.git')))?.[1] ?? '.git');
  if (readPointer(join(gitDir, 'HEAD'))) return gitDir;
  return dirname(folder) === folder ? undefined : gitDirOf(dirname(folder));
}

/** The branch, or the start of a detached commit's id. */
export function branchOf(folder: string): string | undefined {
  const gitDir = gitDirOf(folder);
  const head = gitDir ? readPointer(join(gitDir, 'HEAD')) : '';
  // A reftable repository keeps `.invalid` here.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[\da-f]{7}/.exec(head)?.[0];
}

/** The settings file of the repository that holds a folder. A linked worktree shares that of the main one. */
export function gitConfigFile(folder: string): string | undefined {
  const gitDir = gitDirOf(folder);
  return gitDir && resolve(gitDir, readPointer(join(gitDir, 'commondir')), 'config');
}
