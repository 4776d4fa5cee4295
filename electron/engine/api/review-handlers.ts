import type { reviewRequests } from '#shared/api/review.ts';
import type { Project } from '../project/project.ts';
import type { ProjectHandlers } from './handler.ts';

const reviewOf = ({ chatId, approvalId }: { chatId: string; approvalId: string }, { chats }: Project) =>
  chats.get(chatId).approvals.review(approvalId);

export const reviewHandlers: ProjectHandlers<typeof reviewRequests> = {
  'review.sides': (input, project) => reviewOf(input, project).sides(input.path, input.againstDisk),
  'review.preflight': (input, project) => reviewOf(input, project).preflight(input.files),
  'review.savedMeanwhile': (input, project) => reviewOf(input, project).savedMeanwhile(input.files),
};
