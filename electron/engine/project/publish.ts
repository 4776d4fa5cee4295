// Pushing a worktree's branch, and opening a pull request. Both run in sight, since they may ask for a password.
import { quoteWord } from '#shared/command-pattern.ts';
import { firstInstalled, pathFolders } from '../../base/find-program.ts';
import { usersGit } from '../../base/git.ts';
import { pullRequestPage } from '../git/pull-request-page.ts';
import { gitHostOf } from '../workspace/worktrees/new-worktree.ts';
import type { Project } from './project.ts';

async function run(project: Project, chatId: string, title: string, words: string[]): Promise<boolean> {
  const result = await project.workspaceOf(chatId).upkeep?.runInSight(chatId, title, words.map(quoteWord).join(' '));
  return result?.failed === false;
}

export async function push(project: Project, chatId: string): Promise<{ branch: string; remoteUrl: string }> {
  const worktree = project.worktrees.of(chatId);
  await worktree.open();
  const { chats: git } = worktree.top;
  const branch = await git.text(['branch', '--show-current']);
  if (!branch) throw new Error('The worktree is on no branch.');
  const { start, startBranch } = worktree.record;
  if (!startBranch && (await git.find('HEAD')) === start)
    throw new Error(`${branch} has no commits yet. Commit first.`);
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const wanted = [await git.text(['config', '--default=', 'remote.pushDefault']), 'origin', remotes[0]];
  const remote = wanted.find((name) => name && remotes.includes(name));
  if (!remote) throw new Error('This repository has no remote to push to.');
  const { program } = await usersGit(gitHostOf(project.context));
  const words = [program, 'push', '--set-upstream', '--', remote, `refs/heads/${branch}`];
  if (!(await run(project, chatId, `Pushing ${branch}`, words))) throw new Error(`${branch} was not pushed.`);
  return { branch, remoteUrl: await git.text(['config', `remote.${remote}.url`]) };
}

/** Either way it ends in the browser, where the user reads the request before it is made. */
export async function openPullRequest(
  project: Project,
  chatId: string,
  openUrl: (url: string) => Promise<void>,
): Promise<void> {
  const { branch, remoteUrl } = await push(project, chatId);
  const page = pullRequestPage(remoteUrl, branch);
  const gh = firstInstalled(['gh'], pathFolders((await usersGit(gitHostOf(project.context))).env), project.root);
  const mayBeGitHub = !/gitlab|bitbucket|codeberg/.test(remoteUrl);
  if (
    gh &&
    mayBeGitHub &&
    (await run(project, chatId, 'Opening a pull request', [gh, 'pr', 'create', '--web', '--fill']))
  )
    return;
  if (!page) throw new Error(`${branch} is pushed, but its remote has no page for pull requests.`);
  await openUrl(page);
}
