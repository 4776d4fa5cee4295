import { z } from 'zod';
import type { FileSides } from '../changes.ts';
import { request } from './define.ts';

const side = z.enum(['folder', 'chat']);
export type Side = z.infer<typeof side>;
/** `apply` writes to the user's folder, and `update` to the worktree. */
export type Direction = 'apply' | 'update';

export const newWorktreeSchema = z.object({
  /** Its branch is named after the first words of this. */
  about: z.string().optional(),
  /** A branch to start from, in place of the user's files. */
  from: z.string().max(1000).optional(),
});
export type NewWorktree = z.infer<typeof newWorktreeSchema>;

export interface WorktreeOptions {
  /** Why a chat cannot have a worktree here. */
  obstacle?: string;
  /** The latest first. */
  branches: string[];
}

export interface WorktreeSummary {
  root: string;
  title: string;
  branch: string;
  chatId?: string;
  /** `missing`: its folder was deleted by hand, or is half made. */
  state: 'copying' | 'ready' | 'missing' | 'removed';
  /** Its dependencies are being copied, or its set-up runs. */
  isPreparing: boolean;
  /** The latest command that Lathe itself ran there, unless that succeeded. */
  job?: { shellId: string; title: string };
}

export interface Conflict {
  path: string;
  reason: string;
  /** The file if the user's side wins, and if the chat's does. */
  sides: FileSides;
}

export interface TransferOutcome {
  /** If there are any, nothing has changed. */
  conflicts: Conflict[];
  files: string[];
  /** For the undo. */
  restoreId?: number;
  /** The user turned the review down. */
  isDeclined?: boolean;
}

export interface UnappliedWork {
  files: string[];
  /** Files and folders that git does not hold, and so no apply brings. */
  ignored: string[];
}

const chat = z.object({ chatId: z.string() });
const transfer = chat.extend({ sides: z.record(z.string(), side).default({}) });
const worktree = z.object({ root: z.string() });

export const worktreeRequests = {
  'worktrees.options': request(z.void()).returns<WorktreeOptions>(),
  /** Whether new chats start in a worktree. Remembers the value, if one is given. */
  'worktrees.preferred': request(z.object({ value: z.boolean().optional() })).returns<boolean>(),
  /** The latest first. */
  'worktrees.list': request(z.void()).returns<WorktreeSummary[]>(),
  'worktree.size': request(worktree).returns<number>(),
  /** Answers once the chat's review has ended. A front end that answers no questions gets none. */
  'worktree.apply': request(transfer).returns<TransferOutcome>(),
  'worktree.update': request(transfer).returns<TransferOutcome>(),
  /** Brings the user's changes into the worktree, conflicts included, and asks the model to resolve those. */
  'worktree.resolve': request(chat).returns<void>(),
  /** Returns the branch. */
  'worktree.push': request(chat).returns<string>(),
  /** Pushes first. */
  'worktree.pullRequest': request(chat).returns<void>(),
  'worktree.unapplied': request(worktree).returns<UnappliedWork>(),
  'worktree.remove': request(worktree).returns<void>(),
  /** Returns the id of its chat: a new one, if that was deleted. */
  'worktree.restore': request(worktree).returns<string>(),
  /** Deletes what is kept of a removed one. */
  'worktree.forget': request(worktree).returns<void>(),
};

export interface WorktreeEvents {
  'worktrees.changed': WorktreeSummary[];
}
