// Rules about a link's name also hold for its target: the file that `.env` leads to is a secret, whatever it is called.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { resolvePath } from './paths.ts';
import { ignoreSystemError, probe } from './system-errors.ts';

const MAX_HOPS = 40;

export interface Link {
  path: string;
  /** Where it leads in the end. */
  target: string;
}

/** The links that a name, as it was written, passes through on the way to its file. */
export function linksFrom(folder: string, name: string): Link[] {
  const links: Link[] = [];
  try {
    const target = resolvePath(folder, name);
    while (links.length < MAX_HOPS) {
      folder = resolvePath(folder, dirname(name));
      const path = join(folder, basename(name));
      if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) break;
      links.push({ path, target });
      name = readlinkSync(path);
    }
  } catch (error) {
    // What cannot be followed cannot be opened either.
    ignoreSystemError(error);
  }
  return links;
}

/** The links that lie directly in a folder. */
export function linksIn(folder: string): Link[] {
  const entries = probe(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isSymbolicLink()).flatMap(({ name }) => linksFrom(folder, `./${name}`));
}
