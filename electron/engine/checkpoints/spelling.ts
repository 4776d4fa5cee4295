import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entryAt } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

/** False where a disk that ignores case finds the file, but has it under another spelling. Its folders are not checked. */
function isNamedSo(path: string): boolean {
  const [folder, name] = [dirname(path), basename(path)];
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  // Where case matters this is nearly always so, which saves reading the folder.
  if (other === name || !entryAt(join(folder, other))) return true;
  const wanted = name.normalize();
  return probe(() => readdirSync(folder))?.some((entry) => entry.normalize() === wanted) ?? true;
}

/** The same for the whole path. */
export const isSpelledSo = (path: string): boolean =>
  dirname(path) === path || (isNamedSo(path) && isSpelledSo(dirname(path)));
