import { copyFileSync, linkSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../base/git.ts';
import { probe } from '../../base/system-errors.ts';
import type { PrivateGit } from './private-git.ts';

/**
 * Starts the private index as a copy of the user's, so that files which their git already holds need not be read.
 * Their packs get hard links, which outlast a prune or the deletion of `.git`. False if there is nothing to borrow,
 * as on another disk. The caller must drop each entry whose blob is missing, or is not what the disk holds.
 */
export function borrow(git: PrivateGit, { gitDir, commonDir }: Repository): boolean {
  const packs = join(commonDir, 'objects/pack');
  const borrowed = probe(() => {
    const names = readdirSync(packs).flatMap((name) => /^(pack-\w+)\.idx$/.exec(name)?.[1] ?? []);
    if (names.length === 0) return false;
    for (const name of names.flatMap((pack) => [`${pack}.pack`, `${pack}.idx`])) {
      const link = join(git.packFolder, name);
      if (!statSync(link, { throwIfNoEntry: false })) linkSync(join(packs, name), link);
    }
    // Git distrusts an entry that is as new as the index itself, so the copy must not look newer.
    const { atime, mtimeMs } = statSync(join(gitDir, 'index'));
    copyFileSync(join(gitDir, 'index'), git.index);
    utimesSync(git.index, atime, Math.floor(mtimeMs / 1000));
    return true;
  });
  return borrowed ?? false;
}
