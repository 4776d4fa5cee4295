// Why a git command may not run unasked in the sandbox, given the repository as it is now.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { code } from '#shared/rule-words.ts';
import {
  type GitHost,
  type GitSetting,
  gitSettings,
  includedFiles,
  type Repository,
  repositoryOf,
  runGit,
  settingPath,
} from '../../base/git.ts';
import { userFolders } from '../../base/locations.ts';
import { displayPath, isFolder, isInside, resolvePath } from '../../base/paths.ts';
import { isQuarantined } from '../../base/quarantine.ts';
import { probe } from '../../base/system-errors.ts';
import type { GitSort } from '../bash-analysis/git/sort.ts';
import { losesUsersWork, type Query } from './losses.ts';
import { hookOfPull } from './pull-hooks.ts';
import { settingsSign, signerOf } from './signing.ts';

export interface GitConcern {
  /** To follow the command's name: "rewrites the last commit". */
  reason: string;
  /** Once allowed, it has to run outside the sandbox. */
  needsOutside: boolean;
  /** It does more than its words say, so no grant covers it. */
  asksEachTime?: boolean;
}

export interface GitCaller {
  host: GitHost;
  chatId: string;
  /** False for a file that the sandbox keeps from a command: a protected one, or one outside the project. */
  mayWrite: (path: string) => boolean;
  backups?: Set<string>;
}

/** Where a git command works. */
export interface GitPlace {
  folder: string;
  repository: Repository;
  settings: GitSetting[];
  query: Query;
}

const readIfThere = (file: string) => probe(() => readFileSync(file, 'utf8')) ?? '';

export const folderOf = (cwd: string, { folders }: GitSort): string =>
  folders.reduce((from, folder) => resolvePath(from, folder || '.'), resolvePath('/', cwd));

/** A command can put a `.git` file anywhere, and lead it to any repository. So both ends have to agree. */
function belongsToProject({ top, gitDir, commonDir }: Repository, own: Repository | undefined, root: string): boolean {
  if (gitDir === own?.gitDir) return top === own.top;
  if (!isInside(root, top)) return false;
  if (gitDir === commonDir && gitDir === join(top, '.git')) return true;
  if (!own || gitDir === own.commonDir || !isInside(own.commonDir, gitDir)) return false;
  // A submodule's settings name its folder. A linked worktree's is named in this file.
  return gitDir === commonDir || dirname(resolvePath(gitDir, readIfThere(join(gitDir, 'gitdir')).trim())) === top;
}

/** Nothing, unless `folder` is in the project's repository, or in one that lies in the project. */
export async function placeOf(host: GitHost, folder: string, own?: Repository): Promise<GitPlace | undefined> {
  if (!isFolder(folder)) return undefined;
  const repository = folder === host.root && own ? own : await repositoryOf(host, folder);
  if (!repository || !belongsToProject(repository, own, host.root)) return undefined;
  const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: repository.top };
  const query: Query = async (...args) => {
    const { status, stdout } = await runGit(host, args, { cwd: folder, env });
    return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
  };
  return { folder, repository, query, settings: await gitSettings(host, { cwd: repository.top, env }) };
}

export const settingOf = ({ settings }: GitPlace, key: string): string | undefined =>
  settings.findLast((setting) => setting.key === key)?.value;

/** git would stop halfway at such a file, with the branch switched and the file not. */
async function fileOutOfReach(
  { mayWrite }: GitCaller,
  { query, repository }: GitPlace,
  { rewrites, takesUntracked }: GitSort,
) {
  if (!rewrites) return undefined;
  const [name = '', ...revisions] = rewrites;
  const form = name === 'log' ? ['--no-walk', '--format='] : [];
  const listing = '--name-only --no-renames --no-relative -z --end-of-options'.split(' ');
  const lists = await Promise.all([
    query(name, ...form, ...listing, ...revisions),
    takesUntracked && query('ls-files', '-z', '--others', '--exclude-standard', '--full-name', '--', ...takesUntracked),
  ]);
  const files = lists.flatMap((list) => list?.split('\0') ?? []).filter(Boolean);
  return files.map((file) => join(repository.top, file)).find((path) => !mayWrite(path));
}

/** A command could write such a file between Lathe's look at the settings and git's. No mount guards a missing one. */
async function writableSettings({ host, mayWrite }: GitCaller, { settings, repository }: GitPlace) {
  const { top, commonDir } = repository;
  const isUnguarded = (path: string) =>
    isInside(host.root, path) && !isInside(commonDir, path) && (!existsSync(path) || isQuarantined(path));
  return includedFiles(settings, top, userFolders(await host.environment()).home)
    .map((path) => resolvePath(top, path))
    .find((path) => mayWrite(path) || isUnguarded(path));
}

/** What keeps a command from working in the sandbox, even if it is allowed. */
async function obstacle(caller: GitCaller, place: GitPlace, sorted: GitSort): Promise<string | undefined> {
  const shown = (path: string) => code(displayPath(caller.host.root, path));
  const included = await writableSettings(caller, place);
  if (included) return `takes settings from ${shown(included)}, which any command can change`;
  if (sorted.signs || (settingsSign(place.settings, sorted.name) && !(await signerOf(caller.host, place.settings))))
    return 'signs with your key, which the sandbox hides';
  const todo =
    sorted.name === 'rebase' ? readIfThere(join(place.repository.gitDir, 'rebase-merge/git-rebase-todo')) : '';
  if (/^\s*(x|exec)\s/m.test(todo)) return 'runs the commands that the rebase has left to do';
  const file = await fileOutOfReach(caller, place, sorted);
  return (
    file && `changes ${shown(file)}, which is ${isInside(caller.host.root, file) ? 'protected' : 'outside the project'}`
  );
}

/** As far as the command's words show. */
export function plainConcern({ kind, does, needsOutside = false }: GitSort): GitConcern | undefined {
  if (kind === 'remote-read' || kind === 'remote-write') return { reason: does, needsOutside: true };
  return kind === 'asks' ? { reason: does, needsOutside } : undefined;
}

async function pullConcern({ host }: GitCaller, place: GitPlace, { does, words }: GitSort & { words: string[] }) {
  const { top, commonDir } = place.repository;
  const setting = settingOf(place, 'core.hookspath');
  const { home } = userFolders(await host.environment());
  const folder = setting ? settingPath(top, setting, home) : join(commonDir, 'hooks');
  const hook = hookOfPull(folder, words.includes('--ff-only'));
  if (!hook) return undefined;
  return {
    reason: `${does}, and runs the hook ${code(hook)} outside the sandbox`,
    needsOutside: true,
    asksEachTime: true,
  };
}

export async function concernAt(caller: GitCaller, place: GitPlace, sorted: GitSort): Promise<GitConcern | undefined> {
  const { does, loses } = sorted;
  const plain = plainConcern(sorted);
  if (plain?.needsOutside) return plain;
  const [hindrance, isLoss] = await Promise.all([
    obstacle(caller, place, sorted),
    loses && losesUsersWork(place.query, loses, sorted, caller),
  ]);
  if (hindrance) return { reason: `${does}, and ${hindrance}`, needsOutside: true };
  if (!loses) return plain;
  const reason = loses.of === 'commits' ? `${does}, touching work that this chat did not commit` : does;
  return isLoss ? { reason, needsOutside: false } : undefined;
}

/**
 * For the gate, before a command runs in the sandbox. Whatever passes is judged again when git is started, since the
 * steps before it may change the repository. `isScratch` is true of the sandbox's own /tmp.
 */
export async function gitConcern(
  caller: GitCaller & { isScratch(folder: string): boolean },
  cwd: string,
  sorted: GitSort & { words: string[] },
): Promise<GitConcern | undefined> {
  if (sorted.kind === 'reads' || sorted.kind === 'unknown') return undefined;
  const { host } = caller;
  const folder = folderOf(cwd, sorted);
  const own = await repositoryOf(host);
  if (!isInside(own?.top ?? host.root, folder) && caller.isScratch(folder))
    return sorted.kind === 'remote-write' ? plainConcern(sorted) : undefined;
  const place = await placeOf(host, folder, own);
  const pull = place && sorted.name === 'pull' && (await pullConcern(caller, place, sorted));
  if (place) return pull || concernAt(caller, place, sorted);
  if (isInside(host.root, folder)) return plainConcern(sorted);
  return { reason: `${sorted.does}, outside the project`, needsOutside: true };
}
