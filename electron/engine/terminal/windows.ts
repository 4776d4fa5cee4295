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

const escapeForCmd = (text: string) => text.replace(/[()[\]%!^"`<>&|;, *?]/g, '^$&');
const quote = (argument: string) =>
  `"${argument.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;

/** Programs such as `npx` are batch files, which only cmd.exe can run. */
export function windowsInvocation(
  command: string,
  args: string[],
  cwd: string,
  env: Environment,
  exists: (path: string) => boolean = existsSync,
): { command: string; args: string[]; verbatim: boolean } {
  const endings = /\.(exe|com|cmd|bat)$/i.test(command) ? [''] : ['.exe', '.com', '.cmd', '.bat'];
  const folders = /[\\/]/.test(command) ? [cwd] : pathFolders(env);
  const file = folders.flatMap((folder) => endings.map((end) => win32.resolve(folder, command + end))).find(exists);
  if (!file || !/\.(cmd|bat)$/i.test(file)) return { command: file ?? command, args, verbatim: false };
  // Twice, since the batch file parses its arguments again when it passes them on.
  const line = [escapeForCmd(file), ...args.map((argument) => escapeForCmd(escapeForCmd(quote(argument))))].join(' ');
  return { command: variable(env, 'COMSPEC') ?? 'cmd.exe', args: ['/d', '/s', '/c', `"${line}"`], verbatim: true };
}
