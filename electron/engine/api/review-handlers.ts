import { readFile } from 'node:fs/promises';
import type { reviewRequests } from '#shared/api/review.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { statIfExists } from '../files/read.ts';
import { MAX_DIFF_BYTES, sidesOf } from '../files/review-text.ts';
import type { Project } from '../project/project.ts';
import type { ProjectHandlers } from './handler.ts';

const reviewOf = ({ chatId, approvalId }: { chatId: string; approvalId: string }, { chats }: Project) =>
  chats.get(chatId).approvals.review(approvalId);

export const reviewHandlers: ProjectHandlers<typeof reviewRequests> = {
  'review.sides': (input, project) => reviewOf(input, project).sides(input.path, input.againstDisk),
  'review.preflight': (input, project) => reviewOf(input, project).preflight(input.files),
  'review.savedMeanwhile': (input, project) => reviewOf(input, project).savedMeanwhile(input.files),

  async 'review.file'(input, { shown: { root } }) {
    const path = resolvePath(root, input.path);
    if (!isInside(root, path)) throw new Error('It lies outside the project.');
    const stats = statIfExists(path);
    if (!stats?.isFile()) throw new Error('There is no such file in the project.');
    if (stats.size > MAX_DIFF_BYTES) return { kind: 'huge', beforeBytes: stats.size, afterBytes: stats.size };
    return sidesOf({ after: await readFile(path) });
  },
};
