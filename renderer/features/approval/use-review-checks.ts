import { useEffect } from 'react';
import { useFilesRevision } from '#renderer/store/disk.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { changeReview, reviewOf, useReview } from '#renderer/store/review-choices.ts';
import { messageOf } from '#shared/text.ts';

const TYPING_PAUSE_MS = 200;

/** Keeps a pending review's pre-flight report, and its list of files that were saved meanwhile, current. Nothing waits for either. */
export function useReviewChecks(chatId: string, approvalId: string): void {
  const { choices, savedMeanwhile } = useReview(approvalId);
  const revision = useFilesRevision();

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
    // A save changes what would be written.
  }, [chatId, approvalId, choices, savedMeanwhile]);

  useEffect(() => {
    let isWanted = true;
    const look = async () => {
      const request = { chatId, approvalId, files: choices };
      // It fails once the review has ended, or for typed text that pre-flight refuses too.
      const found = await invoke('review.savedMeanwhile', request).catch(() => undefined);
      const isNews = JSON.stringify(found) !== JSON.stringify(reviewOf(approvalId).savedMeanwhile);
      if (isWanted && found && isNews) changeReview(approvalId, { savedMeanwhile: found, checked: undefined });
    };
    void look();
    return () => {
      isWanted = false;
    };
  }, [chatId, approvalId, choices, revision]);
}
