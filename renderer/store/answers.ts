// Whatever the user typed about a question goes to the model with the answer or, failing that, to the composer.
import type { Answer } from '#shared/approval.ts';
import { useChats } from './chats.ts';
import { clearComments, commentsIn } from './comments.ts';
import { addToDraft, EMPTY_PROMPT } from './drafts.ts';
import { commentsText, editsText } from './feedback-text.ts';
import { invoke } from './ipc.ts';
import { toast } from './layout.ts';
import { choiceOf, forgetReview, reviewOf, useReviews } from './review-choices.ts';

/** A question leaves the chat's status before its answer's request has returned. */
const beingAnswered = new Set<string>();

/** The note, the comments, and the edits of those files that will not be written. */
function feedbackOn(approvalId: string, isUnwritten: (path: string) => boolean): string {
  const review = reviewOf(approvalId);
  const textOf = (path: string) =>
    choiceOf(review, path).text ?? review.proposals.find((proposal) => proposal.path === path)?.text;
  const edits = editsText({ ...review, choices: review.choices.filter(({ path }) => isUnwritten(path)) });
  return [review.note.trim(), commentsText(commentsIn(approvalId), textOf), edits].filter(Boolean).join('\n\n');
}

function forget(approvalId: string): void {
  clearComments(approvalId);
  forgetReview(approvalId);
}

export async function sendAnswer(chatId: string, approvalId: string, answer: Answer): Promise<void> {
  if (beingAnswered.has(approvalId)) return;
  beingAnswered.add(approvalId);
  try {
    const { choices } = reviewOf(approvalId);
    const isAllowed = answer.kind === 'allow';
    const feedback = feedbackOn(approvalId, () => !isAllowed);
    const note = [answer.note, feedback].filter(Boolean).join('\n\n') || undefined;
    const wasTaken = await invoke('chat.answer', {
      chatId,
      approvalId,
      answer: { ...answer, note, ...(isAllowed && { files: choices }) },
    });
    if (wasTaken) forget(approvalId);
  } finally {
    beingAnswered.delete(approvalId);
    rescueUnanswered();
  }
}

/** A question also ends with Stop, with a grant from another chat, or with the app. */
export function rescueUnanswered(): void {
  const { currentId, current } = useChats.getState();
  if (!currentId || !current) return;
  for (const { approvalId, chatId } of Object.values(useReviews.getState().byApproval)) {
    const isOpen = beingAnswered.has(approvalId) || current.status.approvals.some(({ id }) => id === approvalId);
    if (chatId !== currentId || isOpen) continue;
    const text = feedbackOn(approvalId, () => true);
    forget(approvalId);
    if (!text) continue;
    addToDraft(chatId, { ...EMPTY_PROMPT, text });
    toast('The question ended before you answered it. What you had typed is in the message box.', {
      tone: 'accent',
      chatId,
    });
  }
}
