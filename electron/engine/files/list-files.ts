import { sep } from 'node:path';
import { ripgrep, type Search, type SearchOutcome } from './ripgrep.ts';

const MAX_LISTED_FILES = 200_000;

/** The files under a folder that are not ignored, sorted, relative to it and with forward slashes. */
export async function findFiles(
  search: Search,
  wanted: (name: string) => boolean = () => true,
): Promise<SearchOutcome & { files: string[] }> {
  const files: string[] = [];
  const start = search.path.length + (search.path.endsWith(sep) ? 0 : 1);
  // oxlint-disable-next-line no-control-regex -- NUL ends each name.
  const outcome = await ripgrep(search, ['--files'], /([^\0]+)\0/gy, (file) => {
    const name = file.slice(start).replaceAll(sep, '/');
    if (wanted(name)) files.push(name);
    return files.length < MAX_LISTED_FILES;
  });
  return { ...outcome, files: files.sort() };
}

/** The project's files, for `@` mentions. */
export const listFiles = async (root: string): Promise<string[]> => (await findFiles({ root, path: root })).files;
