import { useEffect } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { changeReview, closeFile, reviewOf, useReview } from '#renderer/store/review-choices.ts';
import { messageOf } from '#shared/text.ts';

const TYPING_PAUSE_MS = 200;
const DISK_POLL_MS = 1000;

/** Keeps a pending review's pre-flight report, and its list of outdated files, current. Nothing waits for either. */
export function useReviewChecks(chatId: string, approvalId: string): void {
  const { choices } = useReview(approvalId);

  useEffect(closeFile, []);

  useEffect(() => {
    let isWanted = true;
    const check = () =>
      invoke('review.preflight', { chatId, approvalId, files: choices }).then(
        (report) => isWanted && changeReview(approvalId, { checked: { choices, report } }),
        (error: unknown) => isWanted && changeReview(approvalId, { checked: { choices, refusal: messageOf(error) } }),
      );
    const timer = setTimeout(() => void check(), choices.length > 0 ? TYPING_PAUSE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [chatId, approvalId, choices]);

  useEffect(() => {
    let isWanted = true;
    const look = async () => {
      // It fails only once the review has ended.
      const outdated = await invoke('review.outdated', { chatId, approvalId }).catch(() => []);
      if (isWanted && outdated.join() !== reviewOf(approvalId).outdated.join()) changeReview(approvalId, { outdated });
    };
    const timer = setInterval(() => void look(), DISK_POLL_MS);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [chatId, approvalId]);
}
