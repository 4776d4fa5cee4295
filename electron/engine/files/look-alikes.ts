// Characters that a model cannot tell from plain ones, or that it replaces with those.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isInside, resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

/** They pass for a plain space, quote or hyphen, for nothing, or for a part of the letter before them. */
const LOOK_ALIKES = /(?! )[\p{Z}\p{Cf}]|[\u0300-\u036f]|[\u2010-\u2015\u2018-\u201f\u2026\u2212]/gu;

/** A line in quotes, with its tabs, trailing spaces and look-alikes in sight. */
export const spelledOut = (line: string): string =>
  JSON.stringify(line).replace(LOOK_ALIKES, (found) => `\\u${found.codePointAt(0)?.toString(16).padStart(4, '0')}`);

const plainForm = (name: string) =>
  name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-');

function existingSpelling(root: string, path: string): string {
  if (path === root || existsSync(path)) return path;
  const folder = existingSpelling(root, dirname(path));
  const wanted = plainForm(basename(path));
  const twins = (probe(() => readdirSync(folder)) ?? []).filter((name) => plainForm(name) === wanted);
  return join(folder, (twins.length === 1 && twins[0]) || basename(path));
}

/** As `resolvePath`. Within the root, a name that does not exist stands for the only one there that looks the same. */
export function resolveLookAlike(root: string, given: string): string {
  const path = resolvePath(root, given);
  const spelling = isInside(root, path) ? existingSpelling(root, path) : path;
  // A link is judged by the name that was given, so it is never taken in that name's place.
  return spelling === path || resolvePath(root, spelling) === spelling ? spelling : path;
}
