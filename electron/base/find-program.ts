import { basename, delimiter, dirname, isAbsolute, resolve, sep } from 'node:path';
import which from 'which';
import type { Environment } from './context.ts';
import { expandHome, isInside, resolvePath } from './paths.ts';
import { findInGitBash } from './windows.ts';

export const pathFolders = (env: Environment): string[] => env.PATH?.split(delimiter) ?? [];

/** `which` is given whole paths, since for a bare name on Windows it looks in the current folder first. */
export const programAt = (path: string): string | undefined => which.sync(path, { nothrow: true }) ?? undefined;

/** The first of `names` that is a program. A bare name is looked for in `folders`. */
export function firstInstalled(names: string[], folders: string[], cwd: string): string | undefined {
  for (const name of names.map(expandHome)) {
    for (const folder of basename(name) === name ? folders : ['.']) {
      const program = programAt(resolve(cwd, folder, name));
      if (program) return program;
    }
  }
  return undefined;
}

export interface FoundProgram {
  path: string;
  /** It, or the folder that supplies it, lies in the project. */
  isProjects: boolean;
}

function findOnPath(name: string, cwd: string, env: Environment): string | undefined {
  for (const entry of (env.PATH ?? '').split(delimiter)) {
    // `which` would drop a `..` before the link in front of it is followed.
    const folder = isAbsolute(entry) && !entry.includes('..') ? entry : resolvePath(cwd, entry || '.');
    const path = programAt(`${folder}${sep}${name}`);
    if (path) return path;
  }
  return undefined;
}

/** The file that a shell in `cwd` would run for a bare name. */
export function findProgram(name: string, cwd: string, root: string, env: Environment): FoundProgram | undefined {
  const path = (process.platform === 'win32' ? findInGitBash : findOnPath)(name, cwd, env);
  if (!path) return undefined;
  return { path, isProjects: [dirname(path), path].some((one) => isInside(root, resolvePath(cwd, one))) };
}
