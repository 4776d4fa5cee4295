import { join } from 'node:path';
import type { gitRequests, GitScope } from '#shared/api/git.ts';
import { repositoryOf } from '../../base/git.ts';
import { resolvePath } from '../../base/paths.ts';
import { readContent } from '../checkpoints/versions.ts';
import { branchOf } from '../files/git-head.ts';
import { sidesOf } from '../files/review-text.ts';
import { branchBase, branchStatus, listBranches, switchBranch } from '../git/branches.ts';
import { changedSubmodules } from '../git/changed-submodules.ts';
import { commit } from '../git/commit.ts';
import { WorkTree } from '../git/work-tree.ts';
import { committedFile, workingChanges } from '../git/working-changes.ts';
import { draftMessage } from '../project/commit-message.ts';
import { revertToCommit } from '../project/git-revert.ts';
import type { Project } from '../project/project.ts';
import { openFile } from './change-handlers.ts';
import type { ProjectHandlers } from './handler.ts';

const workspaceOf = (project: Project, chatId?: string) => (chatId ? project.workspaceOf(chatId) : project.workspace());

const treeOf = (project: Project, chatId?: string) => WorkTree.open(workspaceOf(project, chatId).services.git);

async function baseOf(project: Project, tree: WorkTree, scope: GitScope): Promise<{ base: string; baseName?: string }> {
  if (scope === 'uncommitted') return { base: await tree.head() };
  const worktree = project.worktrees.find(tree.host.root);
  if (!worktree) return branchBase(tree);
  const base = await worktree.forkPoint();
  return { base, baseName: worktree.record.startBranch ?? base.slice(0, 7) };
}

export const gitHandlers: ProjectHandlers<typeof gitRequests> = {
  'disk.follow': ({ chatId, files }, project) => project.disk.follow(workspaceOf(project, chatId).root, files),

  async 'git.changes'({ chatId, scope }, project) {
    const tree = await treeOf(project, chatId);
    const against = await baseOf(project, tree, scope);
    const [changes, submodules] = await Promise.all([
      workingChanges(tree, against.base),
      changedSubmodules(tree, against.base),
    ]);
    return { ...against, ...changes, submodules };
  },
  async 'git.sides'({ chatId, base, path, from = path, status }, project) {
    const tree = await treeOf(project, chatId);
    const file = join(tree.repository.top, tree.gitPath(path));
    const [before, after] = await Promise.all([
      committedFile(tree, base, from),
      status === 'deleted' ? undefined : readContent(file),
    ]);
    return sidesOf({ before: before?.bytes, after: after?.bytes });
  },
  'git.revert': async (input, project) => revertToCommit(project, await treeOf(project, input.chatId), input),
  async 'git.openInEditor'({ chatId, path }, project) {
    const tree = await treeOf(project, chatId);
    await openFile(project, tree.host.root, join(tree.repository.top, tree.gitPath(path)));
  },

  'git.draftMessage': async ({ chatId, files }, project) =>
    draftMessage(project, await treeOf(project, chatId), files, chatId),
  'git.commit'({ chatId, files, message }, project) {
    const signal = project.usersGitSignal;
    const onOutput = (text: string) => project.context.emit('git.output', text);
    // Hooks may rewrite files, or set some aside for a while.
    return workspaceOf(project, chatId).lock.forRestore(async () => {
      const id = await commit(await treeOf(project, chatId), { files, message, signal, onOutput });
      if (chatId) project.chats.get(chatId).tell(`The user made commit ${id}: ${message.split('\n', 1).join('')}`);
      return id;
    });
  },
  'git.stop': (_, project) => project.stopUsersGit(),
  async 'git.previewCommit'({ chatId, command, folder }, project) {
    const { root, services } = project.workspaceOf(chatId);
    const [{ analyzeCommand }, { previewCommit }, repository, env] = await Promise.all([
      import('../bash-analysis/analyze.ts'),
      import('../git/commit-preview.ts'),
      repositoryOf(services.git),
      services.environment(),
    ]);
    const bounds = { root, readable: [root], env, isGuarded: () => false };
    const steps = await analyzeCommand(command, resolvePath(root, folder), bounds);
    return repository && steps && previewCommit(new WorkTree(services.git, repository), steps);
  },

  async 'git.status'({ chatId }, project) {
    const { root, services } = workspaceOf(project, chatId);
    const repository = branchOf(root) ? await repositoryOf(services.git) : undefined;
    if (!repository) return undefined;
    const { refs, ...status } = await branchStatus(new WorkTree(services.git, repository));
    project.disk.followRepository(root, repository, refs);
    return status;
  },
  'git.branches': async ({ chatId }, project) => listBranches(await treeOf(project, chatId)),
  'git.switch'({ chatId, ...target }, project) {
    const signal = project.usersGitSignal;
    const change = async () => switchBranch(await treeOf(project, chatId), target, signal);
    // A new branch changes no file, so it need not wait for the turns.
    return target.kind === 'new' ? change() : workspaceOf(project, chatId).lock.forRestore(change);
  },
};
