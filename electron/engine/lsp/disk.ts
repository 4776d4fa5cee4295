import { readFileSync, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { forEachPaced } from '../../base/pace.ts';
import { ignoreSystemError, probe } from '../../base/system-errors.ts';
import { decodeText } from '../../base/text.ts';
import { findFiles } from '../files/list-files.ts';

export const MAX_FILE_BYTES = 2_000_000;

/** Nothing for a file that is gone, too large, or not a plain file. */
export async function readSource(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(await readFile(path)) : undefined;
  } catch (error) {
    return ignoreSystemError(error);
  }
}

/** The same, for a paced loop over very many files, which this makes several times quicker. */
export const readSourceNow = (path: string): string | undefined =>
  probe(() => {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(readFileSync(path)) : undefined;
  });

/** The files under a folder of the project that are not ignored. */
export async function filesUnder(root: string, folder: string, isWanted: (path: string) => boolean): Promise<string[]> {
  const { files } = await findFiles({ root, path: folder });
  const wanted: string[] = [];
  await forEachPaced(files, (name) => {
    const path = join(folder, name);
    if (isWanted(path)) wanted.push(path);
  });
  return wanted;
}
