// Whether a project can have worktrees, and where the next one goes.
import { randomBytes } from 'node:crypto';
import { basename, join, relative } from 'node:path';
import type { NewWorktree, WorktreeOptions } from '#shared/api/worktrees.ts';
import { ellipsize } from '#shared/text.ts';
import type { ProjectContext } from '../../../base/context.ts';
import { type GitHost, GitMissing, gitText, repositoryOf } from '../../../base/git.ts';
import { worktreesDirectory } from '../../../base/locations.ts';
import { isInside, resolvePath } from '../../../base/paths.ts';
import { Trees } from '../../git/trees.ts';
import type { WorktreeRecord } from '../../store/worktree-store.ts';
import { freeBranchName } from './checkout.ts';

/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = '2.38';
const NAME_WORDS = 4;

class NoWorktrees extends Error {}

export const gitHostOf = (context: ProjectContext): GitHost => ({
  root: context.projectRoot,
  environment: () => context.environment(),
});

async function usersCheckout(context: ProjectContext): Promise<{ git: Trees; head: string; home: string }> {
  const host = gitHostOf(context);
  const inProject = new Trees(host, context.projectRoot);
  const [version, repository, head, ignored] = await Promise.all([
    gitText(host, ['version']),
    repositoryOf(host),
    inProject.find('HEAD'),
    inProject.attempt(['check-ignore', '--quiet', '.']),
  ]).catch((error: unknown) => {
    throw error instanceof GitMissing ? new NoWorktrees('A worktree needs git, which is not installed.') : error;
  });
  const number = /\d+\.\d+/.exec(version)?.[0] ?? '';
  if (number.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0)
    throw new NoWorktrees(`A worktree needs git ${OLDEST_GIT} or newer, and this is ${number}.`);
  if (!repository) throw new NoWorktrees('A worktree needs a git repository, and this folder is in none.');
  if (!head) throw new NoWorktrees('A worktree needs a first commit, and this repository has none.');
  if (repository.top !== context.projectRoot && ignored.status === 0)
    throw new NoWorktrees(`The repository at ${repository.top} ignores this folder.`);
  const home = resolvePath('/', worktreesDirectory(context.dataDir));
  if (isInside(repository.top, home))
    throw new NoWorktrees(`The repository at ${repository.top} would hold its own worktrees.`);
  return { git: new Trees(host, repository.top), head, home };
}

export async function worktreeOptions(context: ProjectContext): Promise<WorktreeOptions> {
  try {
    const { git } = await usersCheckout(context);
    const names = await git.text([
      'for-each-ref',
      '--sort=-committerdate',
      '--format=%(refname:lstrip=2)',
      'refs/heads',
    ]);
    return { branches: names.split('\n').filter(Boolean) };
  } catch (error) {
    if (error instanceof NoWorktrees) return { obstacle: error.message, branches: [] };
    throw error;
  }
}

function slugOf(text: string): string {
  const words =
    text
      .slice(0, 200)
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words.slice(0, NAME_WORDS).join('-').slice(0, 32).replace(/-$/, '') || 'chat';
}

/** Nothing is made yet. `taken` are the branches of other worktrees, which git may not know of so far. */
export async function planWorktree(
  context: ProjectContext,
  { about = '', from }: NewWorktree,
  taken: string[],
): Promise<WorktreeRecord> {
  const { git, head, home } = await usersCheckout(context);
  const start = from === undefined ? head : await git.find(`refs/heads/${from}`);
  if (!start) throw new Error(`There is no branch ${from}.`);
  const slug = slugOf(about);
  const id = `${slug}-${randomBytes(3).toString('hex')}`;
  // Some tools name things after the project's folder, so that name stays.
  const folder = join(home, id, basename(git.folder));
  return {
    id,
    title: ellipsize(about.trim().replace(/\s+/g, ' '), 60) || 'New chat',
    folder,
    usersFolder: git.folder,
    root: join(folder, relative(git.folder, context.projectRoot)),
    branch: await freeBranchName(git, `lathe/${slug}`, taken),
    start,
    startBranch: from,
    bases: {},
    state: 'making',
    kept: [],
  };
}
