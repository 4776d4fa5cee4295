import { z } from 'zod';
import type { worktreeRequests } from '#shared/api/worktrees.ts';
import { openPullRequest, push } from '../project/publish.ts';
import { apply, haveModelResolve, update } from '../project/transfers.ts';
import { Preference } from '../store/preferences.ts';
import { worktreeOptions } from '../workspace/worktrees/new-worktree.ts';
import { capability, type ProjectHandlers } from './handler.ts';

export const worktreeHandlers: ProjectHandlers<typeof worktreeRequests> = {
  'worktrees.options': (_, { context }) => worktreeOptions(context),
  'worktrees.preferred'({ value }, { context, root }) {
    const preference = new Preference(context.database, `prefersWorktree:${root}`, z.boolean());
    if (value !== undefined) preference.set(value);
    return preference.get() ?? false;
  },
  'worktrees.list': (_, { worktrees }) => worktrees.list(),
  'worktree.size': ({ root }, { worktrees }) => worktrees.get(root).size(),
  'worktree.apply': (input, project) => apply(project, input),
  'worktree.update': (input, project) => update(project, input),
  'worktree.resolve': ({ chatId }, project) => haveModelResolve(project, chatId),
  'worktree.push': async ({ chatId }, project) => (await push(project, chatId)).branch,
  'worktree.pullRequest': ({ chatId }, project) => openPullRequest(project, chatId, capability(project, 'openUrl')),
  'worktree.unapplied': ({ root }, { worktrees }) => worktrees.unapplied(root),
  'worktree.remove': ({ root }, { worktrees }) => worktrees.remove(root),
  'worktree.restore': ({ root }, { worktrees }) => worktrees.restore(root),
  'worktree.forget': ({ root }, { worktrees }) => worktrees.get(root).forget(),
};
