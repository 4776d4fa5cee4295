// The one way for the engine to run the user's git: with their settings, but never with a program of the project's.
import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Environment, WorkspaceContext } from './context.ts';
import { firstInstalled, pathFolders } from './find-program.ts';
import { resolvePath } from './paths.ts';
import { isQuarantined } from './quarantine.ts';
import { withTimeout } from './timeout.ts';
import { withoutProject } from './untrusted-launch.ts';

const DEFAULT_TIMEOUT_MS = 120_000;

/** The only `GIT_` variables that are passed on. Others would name another repository, or a program to run. */
const USERS_VARIABLE = /^GIT_((AUTHOR|COMMITTER)_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

const RUNS_NOTHING = {
  'core.hooksPath': devNull,
  'core.fsmonitor': 'false',
  'core.alternateRefsCommand': 'true',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'log.showSignature': 'false',
  'submodule.recurse': 'false',
  'diff.submodule': 'short',
  'status.submoduleSummary': 'false',
};

/** These never look at a file's content, so they need no search for filters and drivers. */
const RUNS_NO_DRIVER =
  /^(config|rev-parse|rev-list|for-each-ref|show-ref|symbolic-ref|update-ref|merge-base|ls-tree|check-ignore|var|version)$/;
const SHOWS_DIFFS = /^(diff|log|show)$/;
/** These would start git in each submodule, under settings of its own. */
const ENTERS_SUBMODULES = /^(status|diff|diff-index|diff-files)$/;

/** Git LFS is the user's own program, and without it a large file would be stored or checked out wrongly. */
export const isLfsFilter = (value: string): boolean =>
  /^git-lfs (clean -- %f|smudge (--skip )?-- %f|filter-process( --skip)?)$/.test(value);

export type GitHost = Pick<WorkspaceContext, 'root' | 'environment'>;

export interface GitOptions {
  /** The root, unless given. */
  cwd?: string;
  input?: string | Uint8Array;
  /** Added to the environment, such as `GIT_INDEX_FILE`. */
  env?: Environment;
  /** What `-c` would set. */
  settings?: Record<string, string>;
  signal?: AbortSignal;
  ms?: number;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export interface GitSetting {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  /** Where it is set, as git names that: `file:.git/config`. */
  origin: string;
  key: string;
  value: string;
}

/** Real paths. `gitDir` and `commonDir` differ in a linked worktree. */
export interface Repository {
  top: string;
  gitDir: string;
  commonDir: string;
}

export class GitMissing extends Error {
  constructor() {
    super('git is not installed.');
  }
}

/** The user's git, and an environment in which it finds nothing of the project's. */
export async function usersGit({ root, environment }: GitHost): Promise<{ program: string; env: Environment }> {
  const entries = Object.entries(withoutProject(await environment(), root));
  const env = Object.fromEntries(entries.filter(([name]) => !name.startsWith('GIT_') || USERS_VARIABLE.test(name)));
  const program = firstInstalled(['git'], pathFolders(env), root);
  if (!program) throw new GitMissing();
  return { program, env };
}

/** Settings as variables, which outrank every file. Unlike `-c`, they can hold a key with `=` in it. */
export const settingVariables = (settings: Record<string, string>): Environment =>
  Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(Object.keys(settings).length)],
    ...Object.entries(settings).flatMap(([key, value], at): [string, string][] => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
  ]);

/** Every setting in force, weakest first. Those of scope `command` are Lathe's own, and are left out. */
export async function gitSettings(host: GitHost, options: GitOptions = {}): Promise<GitSetting[]> {
  const listing = await gitText(host, ['config', '--list', '--show-scope', '--show-origin', '-z'], {
    ...options,
    input: '',
  });
  const settings = Array.from(
    listing.matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g),
    ([, scope = '', origin = '', key = '', value = '']) => ({ scope, origin, key, value }),
  );
  // An older git ignores the variables that turn the project's programs off.
  if (!settings.some(({ scope }) => scope === 'command')) throw new Error('This needs git 2.31 or later.');
  return settings.filter(({ scope }) => scope !== 'command');
}

/** A path as a setting gives it. Links are not followed. */
export const settingPath = (from: string, value: string, home: string): string =>
  resolve(
    from,
    value.replace(/^~(?=$|\/)/, () => home),
  );

/** The files that the settings include, whether or not they exist or their condition holds. */
export const includedFiles = (settings: GitSetting[], top: string, home: string): string[] =>
  settings
    .filter(({ key, value }) => value && /^include(if\..*)?\.path$/s.test(key))
    .map(({ origin, value }) => settingPath(dirname(resolve(top, origin.replace(/^file:/, ''))), value, home));

const findsQuarantined = (folder: string): boolean =>
  isQuarantined(join(folder, '.git')) || (dirname(folder) !== folder && findsQuarantined(dirname(folder)));

/** A filter that is turned off leaves bytes as they are, and a merge driver that fails leaves a conflict. */
function withoutDrivers(settings: GitSetting[]): Record<string, string> {
  const overrides: Record<string, string> = {};
  for (const { key, value } of settings) {
    const filter = /^(filter\..*)\.(clean|smudge|process)$/s.exec(key)?.[1];
    if (filter && !isLfsFilter(value)) Object.assign(overrides, { [key]: '', [`${filter}.required`]: 'false' });
    else if (/^merge\..*\.driver$/s.test(key)) overrides[key] = 'false';
    else if (/^lfs\.(extension|customtransfer)\./.test(key)) overrides[key] = '';
  }
  return overrides;
}

/**
 * Runs no hook, fsmonitor, filter other than Git LFS, diff or merge driver, editor or pager, and reaches no remote.
 * `args` start with the command's name. Any exit status resolves. `git add` still looks into a submodule that is in
 * the index, under the submodule's own settings.
 */
export async function runGit(host: GitHost, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { program, env } = await usersGit(host);
  if (!options.env?.GIT_DIR && findsQuarantined(options.cwd ?? host.root))
    return { status: 128, stdout: Buffer.of(), stderr: 'A command in the sandbox may have made this repository.' };
  const [name = '', ...rest] = args;
  const drivers = RUNS_NO_DRIVER.test(name) ? {} : withoutDrivers(await gitSettings(host, options));
  const guards = [
    ...(SHOWS_DIFFS.test(name) ? ['--no-ext-diff', '--no-textconv'] : []),
    ...(ENTERS_SUBMODULES.test(name) ? ['--ignore-submodules=dirty'] : []),
  ];
  const start = (signal: AbortSignal) =>
    new Promise<GitResult>((done, fail) => {
      const child = spawn(program, [name, ...guards, ...rest], {
        cwd: options.cwd ?? host.root,
        env: {
          ...env,
          GIT_ALLOW_PROTOCOL: '',
          GIT_EDITOR: ':',
          GIT_OPTIONAL_LOCKS: '0',
          GIT_TERMINAL_PROMPT: '0',
          ...settingVariables({ ...RUNS_NOTHING, ...drivers, ...options.settings }),
          ...options.env,
        },
        signal,
        windowsHide: true,
      });
      const output: Buffer[] = [];
      let stderr = '';
      child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
      child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-4000)));
      // If git ends before it has read everything, its status says why.
      child.stdin.on('error', () => {}).end(options.input);
      child.on('error', fail);
      child.on('close', (status) => done({ status: status ?? 128, stdout: Buffer.concat(output), stderr }));
    });
  return withTimeout(({ signal }) => start(signal), { ms: options.ms ?? DEFAULT_TIMEOUT_MS, signal: options.signal });
}

/** The output, less its last line break. Throws git's own words if it fails. */
export async function gitText(host: GitHost, args: string[], options?: GitOptions): Promise<string> {
  const { status, stdout, stderr } = await runGit(host, args, options);
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim() || `it exited with ${status}.`}`);
  return stdout.toString().replace(/\n$/, '');
}

/** The repository whose work tree holds `folder`. Nothing where there is none, or no git. */
export async function repositoryOf(host: GitHost, folder = host.root): Promise<Repository | undefined> {
  const args = ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const result = await runGit(host, args, { cwd: folder }).catch((error: unknown) => {
    if (!(error instanceof GitMissing)) throw error;
  });
  const lines = result?.status === 0 ? result.stdout.toString().split('\n').slice(0, -1) : [];
  const [top, gitDir, commonDir] = lines.map((line) => resolvePath(folder, line));
  return top && gitDir && commonDir && lines.length === 3 ? { top, gitDir, commonDir } : undefined;
}
