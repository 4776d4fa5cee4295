import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { engineOf } from '#electron/engine/api/engine.ts';
import { Project } from '#electron/engine/project/project.ts';
import type { NewWorktree, Side } from '#shared/api/worktrees.ts';
import type { Answer } from '#shared/approval.ts';
import type { Scratch } from './scratch.ts';
import { projectContext, windowCapabilities } from './unit.ts';

export const numbered = (changes: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, n) => `${changes[n] ?? `line ${n};`}\n`).join('');

/** Opens the scratch project with one chat in a worktree. With `reviews`, an apply asks, as it does in the window. */
export async function openWorktree(place: Scratch, worktree: NewWorktree = {}, { reviews = false } = {}) {
  const context = projectContext(place, { capabilities: reviews ? windowCapabilities() : {} });
  const project = await Project.open(context, { yolo: true });
  onTestFinished(() => project.close());
  const { request } = engineOf(project);
  const { id: chatId, workspace } = await request('chats.create', { worktree });
  const root = workspace!;
  const waiting = async () => {
    const { approvals } = project.chats.get(chatId);
    await expect.poll(() => approvals.list().length, { interval: 5 }).toBe(1);
    return approvals.list()[0];
  };
  const answer = async (given: Answer) => project.chats.get(chatId).approvals.answer((await waiting()).id, given);
  return {
    context,
    request,
    chatId,
    root,
    waiting,
    answer,
    file: (path: string) => join(root, path),
    /** Runs a command in the worktree, as if the chat had. */
    there: (command: string) =>
      execFileSync('bash', ['-c', command], { cwd: root, env: place.env, encoding: 'utf8', stdio: 'pipe' }),
    unapplied: () => request('worktree.unapplied', { root }),
    apply: async (sides: Record<string, Side> = {}) => {
      await request('chat.outcome', { chatId });
      const applied = request('worktree.apply', { chatId, sides });
      if (reviews) await answer({ kind: 'allow' });
      return applied;
    },
    turn: async () => {
      await request('chat.send', { chatId, prompt: { text: 'Do the task.', images: [], attachments: [] } });
      return request('chat.outcome', { chatId });
    },
  };
}
