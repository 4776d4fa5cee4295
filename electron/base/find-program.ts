import { statSync } from 'node:fs';
import { delimiter, sep } from 'node:path';
import type { Environment } from './context.ts';
import { isInside, resolvePath } from './paths.ts';

function isExecutable(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}

export interface FoundProgram {
  path: string;
  /** It, or the folder that supplies it, lies in the project. */
  isProjects: boolean;
}

/** The file that a shell in `cwd` would run for a bare name. */
export function findProgram(name: string, cwd: string, root: string, env: Environment): FoundProgram | undefined {
  for (const entry of (env.PATH ?? '').split(delimiter)) {
    const folder = entry.startsWith(sep) ? entry : resolvePath(cwd, entry || '.');
    const path = `${folder}${sep}${name}`;
    if (isExecutable(path))
      return { path, isProjects: [folder, path].some((one) => isInside(root, resolvePath(cwd, one))) };
  }
  return undefined;
}
