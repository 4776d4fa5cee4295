import type { InputOf } from '#shared/api/define.ts';
import type { Requests } from '#shared/api/map.ts';
import { openPlan } from '#shared/plan.ts';
import type { Project } from './project.ts';
import { turnIdsOf } from './rewind.ts';

/** Enough to reach past the notices and news that may follow a plan. */
const RECENT_ITEMS = 100;

const MOVED =
  'The work goes on in the worktree. Paths from earlier in this chat now mean its files: view a file again before you edit it.';

function checkIsOpen(project: Project, chatId: string, planId: string): void {
  const chat = project.chats.get(chatId);
  if (chat.isBusy || openPlan(chat.state.items.page(RECENT_ITEMS).items)?.id !== planId)
    throw new Error('The chat has gone on since that plan.');
}

async function moveToWorktree(project: Project, chatId: string, planId: string): Promise<void> {
  const { chats, worktrees } = project;
  const { title, workspace, branchOf } = chats.summary(chatId);
  if (workspace) throw new Error('This chat works in a worktree already.');
  if (branchOf) throw new Error('A branch of a chat cannot have a worktree of its own.');
  // A chat's changes are shown and taken back in one workspace.
  if (project.workspaceOf(chatId).checkpoints.changes.chains(turnIdsOf(project, chatId)).length > 0)
    throw new Error('This chat has changed files in your folder, so it stays there. For a worktree, start a new chat.');
  const root = await worktrees.create({ about: title });
  try {
    checkIsOpen(project, chatId, planId);
    await chats.move(chatId, root);
  } catch (error) {
    await worktrees.remove(root);
    await worktrees.get(root).forget();
    throw error;
  }
  chats.get(chatId).tell(MOVED);
  worktrees.get(root).onChange();
}

/** Leaves Plan mode, and starts the work. */
export async function approvePlan(project: Project, input: InputOf<Requests['chat.approvePlan']>): Promise<void> {
  const { chatId, planId, mode, inWorktree, feedback } = input;
  checkIsOpen(project, chatId, planId);
  if (inWorktree) await moveToWorktree(project, chatId, planId);
  const text = ['I approve the plan. Carry it out.', feedback].filter(Boolean).join('\n\n');
  project.chats.send(chatId, { text, images: [], attachments: [] }, { mode });
}
