import { useCallback, useEffect, useMemo } from 'react';
import type { DiffSlot } from '#renderer/editor/diff-props.ts';
import { DiffView } from '#renderer/editor/DiffView.tsx';
import { useComments } from '#renderer/store/comments.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { choiceOf, choose, keepCounts, keepProposal, useReview } from '#renderer/store/review-choices.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { SavedMeanwhile } from '#shared/approval.ts';
import { countChangedLines } from '#shared/line-diff.ts';

function SaveNotice({ outcome, version }: SavedMeanwhile) {
  if (outcome === 'merged')
    return <Notice>This file has changed on disk, in other lines. Allow keeps both changes.</Notice>;
  const text = !version
    ? 'This file has changed on disk, so that this change can no longer be made.'
    : outcome === 'conflict'
      ? 'This file has changed on disk, and cannot be merged. The diff shows what the proposal would replace.'
      : 'The proposal replaces what is on disk now. Drop a hunk to keep those lines.';
  return <Notice tone="warning">{text}</Notice>;
}

export function ReviewedFile({
  chatId,
  approvalId,
  path,
  slot,
}: {
  chatId: string;
  approvalId: string;
  path: string;
  slot: DiffSlot;
}) {
  const review = useReview(approvalId);
  const { keep, text } = choiceOf(review, path);
  const saved = review.savedMeanwhile.find((each) => each.path === path);
  const replaced = saved?.outcome === 'merged' ? undefined : saved?.version;
  const { value: sides, error } = useReply(
    useCallback(
      () => invoke('review.sides', { chatId, approvalId, path, againstDisk: replaced !== undefined }),
      [chatId, approvalId, path, replaced],
    ),
  );
  const problems = review.checked?.report?.items;
  const diagnostics = useMemo(() => problems?.filter((problem) => problem.path === path), [problems, path]);

  const { before, after: proposed, unseen } = sides?.kind === 'text' ? sides : {};
  const hasComments = useComments(({ all }) => all.some((each) => each.scope === approvalId && each.path === path));
  const isTouched = hasComments || text !== undefined;
  useEffect(() => {
    if (isTouched && proposed !== undefined) keepProposal(approvalId, path, proposed);
  }, [approvalId, path, proposed, isTouched]);
  useEffect(() => {
    if (before !== undefined && text !== undefined) keepCounts(approvalId, path, countChangedLines(before, text));
  }, [approvalId, path, before, text]);

  return (
    <>
      {saved && <SaveNotice {...saved} />}
      {!keep && <Notice>This file is left out, and stays as it is.</Notice>}
      {keep && unseen && <Notice tone="warning">{unseen}</Notice>}
      <DiffView
        path={path}
        slot={slot}
        sides={sides}
        error={error}
        commentScope={approvalId}
        edited={text}
        onEdit={(typed) => choose(approvalId, path, { text: typed === proposed ? undefined : typed })}
        diagnostics={diagnostics}
      />
    </>
  );
}
