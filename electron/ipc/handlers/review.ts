import type { reviewRequests } from '#shared/ipc/review.ts';
import type { Caller, Handlers } from '../handler.ts';

const reviewOf = ({ chatId, approvalId }: { chatId: string; approvalId: string }, { project }: Caller) =>
  project.chats.get(chatId).state.approvals.review(approvalId);

export const reviewHandlers: Handlers<typeof reviewRequests> = {
  'review.sides': (input, caller) => reviewOf(input, caller).sides(input.path),
  'review.preflight': (input, caller) => reviewOf(input, caller).preflight(input.files),
  'review.outdated': (input, caller) => reviewOf(input, caller).outdated(),
};
