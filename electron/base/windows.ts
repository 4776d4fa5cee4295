// How programs and files are named on Windows, where commands run in Git Bash.
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import type { Environment } from './context.ts';

type Exists = (path: string) => boolean;

/** Windows ignores the case of a variable's name. */
const variable = (env: Environment, name: string) =>
  Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];

const pathEntries = (env: Environment) =>
  (variable(env, 'PATH') ?? '').split(';').flatMap((entry) => entry.replaceAll('"', '') || []);

function findGitFolder(env: Environment, exists: Exists): string | undefined {
  const besideGit = pathEntries(env)
    .filter((folder) => win32.isAbsolute(folder) && exists(win32.join(folder, 'git.exe')))
    .flatMap((folder) => [win32.join(folder, '..'), win32.join(folder, '../..')]);
  const usual = Object.entries({ PROGRAMFILES: 'Git', 'PROGRAMFILES(X86)': 'Git', LOCALAPPDATA: 'Programs/Git' });
  const installed = usual.flatMap(([name, folder]) => {
    const base = variable(env, name);
    return base ? [win32.join(base, folder)] : [];
  });
  return [...besideGit, ...installed].find((folder) => exists(win32.join(folder, 'bin/bash.exe')));
}

/** Never the `bash.exe` on the PATH: that one starts WSL, which sees other files. */
export function findGitBash(env: Environment, exists: Exists = existsSync): string {
  const folder = findGitFolder(env, exists);
  if (folder) return win32.join(folder, 'bin/bash.exe');
  throw new Error('Commands need Git Bash, which was not found. Install Git for Windows, then restart Lathe.');
}

/** The file that Git Bash in `cwd` runs for a bare name. Its own folders come first, so `find` is not that of Windows. */
export function findInGitBash(name: string, cwd: string, env: Environment, exists: Exists = existsSync) {
  const git = findGitFolder(env, exists);
  const own = git ? ['mingw64', 'clangarm64', 'ucrt64', 'usr'].map((part) => win32.join(git, part, 'bin')) : [];
  return [...own, ...pathEntries(env)]
    .flatMap((folder) => [name, `${name}.exe`].map((file) => win32.resolve(cwd, folder, file)))
    .find((path) => exists(path));
}

/** Git Bash writes `C:\code` as `/c/code`. */
export const fromGitBashPath = (path: string): string =>
  path.replace(/^\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`);
