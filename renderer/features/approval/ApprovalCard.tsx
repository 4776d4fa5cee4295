import type { Approval } from '#shared/approval.ts';

export function ApprovalCard(_: { chatId: string; approval: Approval }) {
  return null;
}
