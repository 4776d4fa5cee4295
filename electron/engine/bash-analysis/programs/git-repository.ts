// What a repository's own settings would make a reading command do.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { isInside } from '../../../base/paths.ts';
import { type Call, locate } from './call.ts';

const MAX_SUBMODULES = 40;

/** Pagers are left out, since GIT_PAGER overrides them, and so are aliases, which cannot replace git's own commands. */
const RUNS_PROGRAM =
  /^(core\.(fsmonitor|alternaterefscommand)|diff\.external|diff\..*\.(command|textconv)|filter\..*\.(clean|smudge|process)|gpg\.(.*\.)?program|hook\..*\.command|lfs\.(extension|customtransfer)\..*)$/s;
/** These matter in a partial clone, which fetches objects as it reads. */
const RUNS_ON_FETCH =
  /^(core\.(sshcommand|askpass|gitproxy)|remote\..*\.(uploadpack|vcs)|protocol\..*|credential\..*)$/s;
/** Showing a merge then merges anew, with the repository's merge drivers. */
const REMERGES = /^log\.diffmerges=r/;
const IS_PARTIAL = /^(extensions\.partialclone|remote\..*\.promisor)$/s;
const NAMES_FILE = /^(blame\.ignorerevsfile|mailmap\.file)$/;
const HARMLESS_VALUE = /^(true|false|git-lfs (clean -- %f|smudge (--skip )?-- %f|filter-process( --skip)?))$/;

interface Setting {
  key: string;
  value: string;
  /** From the repository, not from the user or the system. */
  isOwn: boolean;
}

export interface Repository {
  /** The work tree's top, or the current folder where there is none. */
  top: string;
  settings: Setting[];
}

const gitIn = (call: Call, folder: string, ...args: string[]) =>
  call.run('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args]);

async function readSettings(call: Call, folder: string): Promise<Setting[]> {
  const listing = await gitIn(call, folder, 'config', '--list', '--show-scope', '-z');
  // It holds at least the setting that is given above, unless git is too old or the file is broken.
  if (!listing) throw call.unproved('has settings here that could not be checked');
  return Array.from(listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g), ([, scope = '', key = '', value = '']) => ({
    key,
    value,
    isOwn: !['system', 'global', 'command'].includes(scope),
  }));
}

async function readPlaces(call: Call, folder: string) {
  const listing = await gitIn(call, folder, 'rev-parse', '--git-common-dir', '--git-path', 'hooks', '--show-toplevel');
  const lines = listing.split('\n').filter(Boolean);
  if (lines.length > 3) throw call.unproved('has settings here that could not be checked');
  const [store, hooks, top] = lines.map((line) => locate(folder, line));
  return { store, hooks, top };
}

async function checkRepository(call: Call, folder: string, budget: { left: number } | undefined): Promise<Repository> {
  const { root } = call.surroundings;
  const [settings, { store, hooks, top = folder }, index] = await Promise.all([
    readSettings(call, folder),
    readPlaces(call, folder),
    budget ? gitIn(call, folder, 'ls-files', '--stage', '--full-name', '-z', ':/') : '',
  ]);
  const own = settings.filter(({ isOwn }) => isOwn);
  const isPartial = own.some(({ key }) => IS_PARTIAL.test(key));
  for (const { key, value } of own) {
    const runs = (RUNS_PROGRAM.test(key) && !HARMLESS_VALUE.test(value)) || REMERGES.test(`${key}=${value}`);
    if (runs || (isPartial && RUNS_ON_FETCH.test(key)))
      throw call.unproved(`would run what this repository sets as ${code(key)}`);
    if (NAMES_FILE.test(key) && value) call.touch(locate(top, value.replace(/^~/, '/~')), 'content');
    if (key === 'core.worktree') call.touch(top, 'names');
  }
  if (budget && hooks && existsSync(join(hooks, 'post-index-change'))) {
    throw call.unproved("would run this repository's `post-index-change` hook");
  }
  // The project's own store may lie outside it, as a linked work tree's does. No other may.
  if (store && !isInside(root, store) && folder !== root) {
    const { store: projects } = await readPlaces(call, root);
    if (!projects || !isInside(projects, store)) call.touch(store, 'names');
  }
  for (const [, name = ''] of index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)) {
    if (name.includes('\uFFFD')) throw call.unproved('has a submodule that could not be checked');
    if (!budget || !existsSync(join(top, name, '.git'))) continue;
    if (budget.left-- === 0) throw call.unproved('has too many submodules to check');
    await checkRepository(call, locate(top, name), budget);
  }
  return { top, settings };
}

/** Throws if git would run a program of the repository's choice. `deep` adds what looking at files can run. */
export const inspectRepository = (call: Call, deep: boolean): Promise<Repository> =>
  checkRepository(call, locate(call.cwd, '.'), deep ? { left: MAX_SUBMODULES } : undefined);
