// Opening a folder must not run its code, also not through a program that the user's own settings name.
import { closeSync, existsSync, mkdirSync, openSync, readSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import type { Environment, WorkspaceContext } from './context.ts';
import { firstInstalled, pathFolders, programAt } from './find-program.ts';
import { expandHome, isInside, resolvePath } from './paths.ts';
import { ignoreSystemError } from './system-errors.ts';

/** These take packages, hooks or settings from the folder that they start in. A shell may start any of them. */
const LAUNCHER =
  /^(npx|npm|pnp[mx]|yarn|bunx?|deno|corepack|tsx|ts-node|uvx?|pipx|poetry|pdm|pipenv|hatch|pixi|conda|(micro)?mamba|mise|asdf|direnv|nix(-shell)?|go|cargo|dotnet|dnx|mvn|gradle|jbang|bundle|composer|mix|make|just|docker-compose|compose|(ba|da|z|fi)?sh|cmd|pwsh|powershell)$/;
/** These look there too, unless they are given a script by its full path first: `python -m`, `node --import`. */
const INTERPRETER = /^(node(js)?|py|python[\d.]*|ruby|perl|php|java)$/;
const SUBCOMMAND = /^(run|exec|x|dlx|tool|env)$/;
const CODE_OPTION = /^--(from|with|with-editable|package|manifest-path)$/;
const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|php|sh|ps1|jar|dll)$/;
const RELATIVE_PATH = /^(-[\w-]+=)?(\.\.?(?:[/\\].*)?)$/s;
const SEARCH_PATH = /^(PATH|PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB|CLASSPATH|(DY)?LD_LIBRARY_PATH)$/i;

export interface Invocation {
  command: string;
  args: string[];
  cwd: string;
  env: Environment;
}

type Folders = Pick<WorkspaceContext, 'root' | 'dataDir'>;

export class WaitsForTrust extends Error {
  constructor(code: string) {
    super(`${code} comes from this project, which is not trusted yet.`);
  }
}

export const programName = (command: string): string => basename(command).replace(/\.(exe|cmd)$/i, '');

/** A home folder that is opened as a project still holds the user's own programs, such as those of nvm and cargo. */
export const isOutside = (project: string, path: string): boolean =>
  isAbsolute(path) &&
  (isInside(project, resolvePath(project, homedir())) ||
    (!isInside(project, path) && !isInside(project, resolvePath(project, path))));

/** A setting that expands to an absolute path, but to another in each project. */
export const followsProject = (written = ''): boolean => /\$\{?PWD\b/.test(written);

/** Leaves the project out of every search path. An empty entry means the current folder, and so does an empty list. */
export function withoutProject(env: Environment, project: string): Environment {
  const entries = Object.entries(env).flatMap(([name, value]): [string, string][] => {
    if (!SEARCH_PATH.test(name)) return [[name, value]];
    const kept = value.split(delimiter).filter((folder) => isOutside(project, folder));
    return kept.length > 0 ? [[name, kept.join(delimiter)]] : [];
  });
  return Object.fromEntries(entries);
}

/** The words of a script's `#!` line. */
function runnerOf(program: string): string[] {
  const head = Buffer.alloc(256);
  try {
    const descriptor = openSync(program, 'r');
    readSync(descriptor, head);
    closeSync(descriptor);
  } catch (error) {
    // A program may be allowed to run and not to be read.
    ignoreSystemError(error);
  }
  return /^#!\s*(.*)/.exec(head.toString())?.[1]?.split(/\s+/) ?? [];
}

/** Any word counts, since a launcher may stand behind `env`, `op run --` and the like. */
const loadsFromFolder = (words: string[]): boolean =>
  words
    .map(programName)
    .some((name, at) => LAUNCHER.test(name) || (INTERPRETER.test(name) && !isAbsolute(words[at + 1] ?? '/')));

/** An argument that names the project's code, as in `node server.js` or `uvx --from . tool`, and not its data. */
function codeAmong({ command, args, cwd }: Invocation): string | undefined {
  const runs = (word: string) => LAUNCHER.test(programName(word)) || INTERPRETER.test(programName(word));
  let expectsCode = runs(command);
  for (const [at, argument] of args.entries()) {
    const [, option = args[at - 1] ?? '', value = argument] = /^(-[\w-]+)=(.*)$/s.exec(argument) ?? [];
    const path = resolve(cwd, value);
    const isCode = RELATIVE_PATH.test(value) && (expectsCode || CODE_OPTION.test(option) || programAt(path));
    if (isCode || (SCRIPT.test(value) && !isAbsolute(value) && existsSync(path))) return value;
    if (runs(argument)) expectsCode = true;
    else if (!argument.startsWith('-') && !SUBCOMMAND.test(argument)) expectsCode = false;
  }
  return undefined;
}

function neutralFolder(dataDir: string): string {
  const folder = join(dataDir, 'neutral');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** How to start a program while the project's own are not trusted. Throws `WaitsForTrust` where there is no way. */
export function beforeTrust(wanted: Invocation, { root, dataDir }: Folders): Invocation {
  const { command, args, cwd } = wanted;
  const env = withoutProject(wanted.env, root);
  const program = firstInstalled([command], pathFolders(env), cwd);
  const found = program ?? firstInstalled([command], pathFolders(wanted.env), cwd);
  // Whoever wrote an absolute path meant that very file.
  if (found && !isAbsolute(expandHome(command)) && !(program && isOutside(root, program)))
    throw new WaitsForTrust(basename(found));
  const code = codeAmong(wanted);
  if (code) throw new WaitsForTrust(`"${code}"`);
  const words = program ? [...runnerOf(program), program, ...args] : [];
  if (!loadsFromFolder(words)) return { ...wanted, env };
  const folder = neutralFolder(dataDir);
  // A bare word may be a package's name, so a file that is named like it proves nothing.
  const anchor = (_: string, option = '', path: string) => option + resolve(cwd, path);
  return {
    command: program ?? command,
    args: args.map((argument) => argument.replace(RELATIVE_PATH, anchor)),
    cwd: folder,
    env: { ...env, PWD: folder },
  };
}

/** The same for a line of shell, which is not rewritten. */
export function shellBeforeTrust(line: string, env: Environment, { root, dataDir }: Folders) {
  const cwd = loadsFromFolder(line.split(/[\s|&;()`'"]+/)) ? neutralFolder(dataDir) : root;
  return { cwd, env: withoutProject(env, root) };
}
