import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import type { Environment } from '../../base/context.ts';

/** Windows ignores the case of a variable's name. */
const variable = (env: Environment, name: string) =>
  Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];

const pathFolders = (env: Environment) =>
  (variable(env, 'PATH') ?? '').split(';').filter((folder) => win32.isAbsolute(folder));

/** Never the `bash.exe` on the PATH: that one starts WSL, which sees other files. */
export function findGitBash(env: Environment, exists: (path: string) => boolean = existsSync): string {
  const besideGit = pathFolders(env)
    .filter((folder) => exists(win32.join(folder, 'git.exe')))
    .flatMap((folder) => [win32.join(folder, '..'), win32.join(folder, '../..')]);
  const usual = Object.entries({ PROGRAMFILES: 'Git', 'PROGRAMFILES(X86)': 'Git', LOCALAPPDATA: 'Programs/Git' });
  const installed = usual.flatMap(([name, folder]) => {
    const base = variable(env, name);
    return base ? [win32.join(base, folder)] : [];
  });
  const bash = [...besideGit, ...installed].map((folder) => win32.join(folder, 'bin/bash.exe')).find(exists);
  if (bash) return bash;
  throw new Error('Commands need Git Bash, which was not found. Install Git for Windows, then restart Lathe.');
}
