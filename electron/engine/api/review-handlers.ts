import { readFile, stat } from 'node:fs/promises';
import type { reviewRequests } from '#shared/api/review.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { MAX_DIFF_BYTES, sidesOf } from '../files/review-text.ts';
import type { Caller, Handlers } from './handler.ts';

const reviewOf = ({ chatId, approvalId }: { chatId: string; approvalId: string }, { project }: Caller) =>
  project.chats.get(chatId).state.approvals.review(approvalId);

export const reviewHandlers: Handlers<typeof reviewRequests> = {
  'review.sides': (input, caller) => reviewOf(input, caller).sides(input.path),
  'review.preflight': (input, caller) => reviewOf(input, caller).preflight(input.files),
  'review.outdated': (input, caller) => reviewOf(input, caller).outdated(),

  async 'review.file'(input, { project: { root } }) {
    const path = resolvePath(root, input.path);
    if (!isInside(root, path)) throw new Error('It lies outside the project.');
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) throw new Error('There is no such file in the project.');
    if (stats.size > MAX_DIFF_BYTES) return { kind: 'huge', beforeBytes: stats.size, afterBytes: stats.size };
    return sidesOf({ after: await readFile(path) });
  },
};
