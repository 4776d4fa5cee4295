import { copyFileSync, linkSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../base/git.ts';
import { forEachPaced } from '../../base/pace.ts';
import { errorCode, ignoreSystemError } from '../../base/system-errors.ts';
import type { PrivateGit } from './private-git.ts';

const LOOSE_FOLDER = /^[\da-f]{2}$/;

/** Git names a pack's index last, so a pack that has one is whole. */
function objectFiles(objects: string, folder: string): string[] {
  const names = readdirSync(join(objects, folder));
  if (folder !== 'pack') return names.filter((name) => /^[\da-f]+$/.test(name));
  return names.flatMap((name) => (/^pack-\w+\.idx$/.test(name) ? [name.replace(/idx$/, 'pack'), name] : []));
}

function link(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

/**
 * Starts the private index as a copy of the user's, so that files which their git already holds need not be read.
 * Their objects get hard links, which outlast a prune or the deletion of `.git`. False if that cannot be done, as on
 * another disk. The caller must drop each entry whose blob is missing, or is not what the disk holds.
 */
export async function borrow(git: PrivateGit, { gitDir, commonDir }: Repository): Promise<boolean> {
  const objects = join(commonDir, 'objects');
  try {
    const folders = readdirSync(objects).filter((name) => name === 'pack' || LOOSE_FOLDER.test(name));
    await forEachPaced(folders, (folder) => {
      const [from, to] = [join(objects, folder), join(git.objectsFolder, folder)];
      mkdirSync(to, { recursive: true });
      for (const name of objectFiles(objects, folder)) link(`${from}/${name}`, `${to}/${name}`);
    });
    // Git distrusts an entry that is as new as the index itself, so the copy must not look newer.
    const { atime, mtimeMs } = statSync(join(gitDir, 'index'));
    copyFileSync(join(gitDir, 'index'), git.index);
    utimesSync(git.index, atime, Math.floor(mtimeMs / 1000));
    return true;
  } catch (error) {
    ignoreSystemError(error);
    return false;
  }
}

/** For a borrowed object that git cannot read, as after a power cut. While its file is there, git would not store it anew. */
export function dropBorrowed(git: PrivateGit, id: string): void {
  rmSync(join(git.objectsFolder, id.slice(0, 2), id.slice(2)), { force: true });
}
