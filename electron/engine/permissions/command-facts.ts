// Asks the disk and the repository what a command's text alone cannot tell.
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { type GitHost, gitText } from '../../base/git.ts';
import { logFailure } from '../../base/log.ts';
import { displayPath, isFolder, isInside } from '../../base/paths.ts';
import type { Access, Step } from '../bash-analysis/steps.ts';
import { type CommandFacts, isScratch } from './doubts.ts';
import { gitCallerOf } from './git-access.ts';
import { usesSandbox } from './policy.ts';

/** Of these files and folders, what no rewind could bring back. Each `path` is as it is shown. */
export type Unrestorable = (paths: string[]) => Promise<{ path: string; reason: string }[]>;

const TEMPORARY = ['/tmp', '/private/tmp', '/dev', '/proc'];

/** Writing into `.git` has a question of its own. */
const IN_GIT = /\/\.git(\/|$)/;

/** The files with changes that git has no copy of, and that a step such as `git restore` would replace. */
async function discardedBy({ nature, span }: Step, host: GitHost): Promise<Access[]> {
  const { overwrites = [], folder, name: command } = nature?.git ?? {};
  if (overwrites.length === 0 || !folder || !isInside(host.root, folder) || !isFolder(folder)) return [];
  // Only a move lands on files that git does not track.
  const kinds = command === 'mv' ? ['--modified', '--others'] : ['--modified'];
  const listing = await gitText(host, ['ls-files', ...kinds, '-z', '--', ...overwrites], { cwd: folder }).catch(
    logFailure('Listing changed files'),
  );
  const names = listing?.split('\0').filter(Boolean) ?? [];
  return names.map((name) => ({ path: join(folder, name), use: 'write', change: 'replaces', span }));
}

export async function lossesOf(
  steps: Step[],
  host: GitHost,
  unrestorable: Unrestorable,
): Promise<CommandFacts['losses']> {
  const { root } = host;
  const isTemporary = (path: string) => !isInside(root, path) && TEMPORARY.some((folder) => isInside(folder, path));
  const destroys = ({ path, change, to, isGuess }: Access) =>
    (isGuess
      ? change === 'removes' && isInside(root, path)
      : change === 'removes' || change === 'replaces' || (to !== undefined && isTemporary(to))) &&
    !isTemporary(path) &&
    !IN_GIT.test(path) &&
    existsSync(path);
  // A glob with too many matches to follow may take anything in its folder.
  const widened = (access: Access) =>
    access.isGuess ? { ...access, path: access.path.replace(/\/[^/]*[*?[].*/s, '') } : access;
  const discarded = await Promise.all(steps.map((step) => discardedBy(step, host)));
  const targets = steps.flatMap((step, at) =>
    [...step.accesses, ...(discarded[at] ?? [])]
      .map(widened)
      .filter(destroys)
      .map((access) => ({ step, access })),
  );
  const [first] = targets;
  if (!first) return [];
  const lost = await unrestorable([...new Set(targets.map(({ access }) => access.path))]);
  return lost.map(({ path, reason }) => {
    const holds = ({ access }: typeof first) => `${path}/`.startsWith(`${displayPath(root, access.path)}/`);
    return {
      ...(targets.find(holds) ?? first),
      reason: `It destroys ${code(path, 200)}, which cannot be restored: ${reason}.`,
    };
  });
}

/** Only the sandbox runs git unasked, so the repository is looked at only for a chat that uses it. */
export async function gitConcernsOf(
  steps: Step[],
  request: Parameters<typeof gitCallerOf>[0],
): Promise<CommandFacts['gitConcerns']> {
  const { policy } = request;
  const concerns: CommandFacts['gitConcerns'] = new Map();
  for (const step of steps) {
    const git = step.nature?.git;
    if (!git) continue;
    const { gitConcern, plainConcern } = await import('../git/concern.ts');
    const caller = { ...gitCallerOf(request), isScratch: (folder: string) => isScratch(folder, policy) };
    const concern = usesSandbox(policy) && step.cwd ? await gitConcern(caller, step.cwd, git) : plainConcern(git);
    if (concern) concerns.set(step, concern);
  }
  return concerns;
}

const HOME_DEPTH = 3;

/** The folder that a person would name for a path outside the project: its repository, or else the nearest folder. */
export function placeOf(path: string, root: string, home: string): string {
  const [, top] = /^((?:\/private)?\/tmp\/[^/]+)/.exec(path) ?? [];
  if (top && !isInside(top, root)) return top;
  for (let folder = path; !isInside(folder, root) && folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return folder;
  // Deep in the home folder, as in a package cache, the next file is seldom beside this one.
  const parts = relative(home, path).split(sep);
  const wide = join(home, ...parts.slice(0, HOME_DEPTH));
  if (isInside(home, path) && parts.length > HOME_DEPTH && !isInside(wide, root)) return wide;
  return isFolder(path) || isInside(dirname(path), root) ? path : dirname(path);
}
