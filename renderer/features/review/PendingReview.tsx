import { FileX } from 'lucide-react';
import { useCallback, useEffect, useMemo } from 'react';
import { DiffView } from '#renderer/editor/DiffView.tsx';
import { FileList } from '#renderer/editor/FileList.tsx';
import { useComments } from '#renderer/store/comments.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { changeReview, choiceOf, choose, keepProposal, useReview } from '#renderer/store/review-choices.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { SavedMeanwhile } from '#shared/approval.ts';
import type { FileChangeSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { NewProblems } from './NewProblems.tsx';
import './review.css';

interface PendingReviewProps {
  chatId: string;
  approvalId: string;
  files: FileChangeSummary[];
}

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

export function PendingReview({ chatId, approvalId, files }: PendingReviewProps) {
  const review = useReview(approvalId);
  const file = files.find((each) => each.path === review.selected) ?? files[0];
  const path = file?.path ?? '';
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

  const errorBadge = (of: FileChangeSummary) => {
    const count = problems?.filter((problem) => problem.path === of.path && problem.severity === 'error').length;
    return Boolean(count) && <Badge tone="danger">{countOf(count ?? 0, 'error')}</Badge>;
  };
  const proposed = sides?.kind === 'text' ? sides.after : undefined;
  const hasComments = useComments(({ all }) => all.some((each) => each.scope === approvalId && each.path === path));
  const isTouched = hasComments || text !== undefined;
  useEffect(() => {
    if (isTouched && proposed !== undefined) keepProposal(approvalId, path, proposed);
  }, [approvalId, path, proposed, isTouched]);

  return (
    <div className="review">
      {files.length > 1 && (
        <FileList
          files={files}
          selected={path}
          onSelect={(selected) => changeReview(approvalId, { selected, focus: undefined })}
          leading={(each) => (
            <Checkbox
              label={`Include ${each.path}`}
              checked={choiceOf(review, each.path).keep}
              onChange={(isKept) => choose(approvalId, each.path, { keep: isKept })}
            />
          )}
          trailing={errorBadge}
        />
      )}
      {saved && <SaveNotice {...saved} />}
      {!keep && <Notice>This file is left out, and stays as it is.</Notice>}
      {keep && sides?.kind === 'text' && sides.unseen && <Notice tone="warning">{sides.unseen}</Notice>}
      {error ? (
        <EmptyState icon={FileX} title="The change cannot be shown" description={error} />
      ) : sides && file ? (
        <DiffView
          key={`${path} ${replaced}`}
          path={path}
          sides={sides}
          commentScope={approvalId}
          summary={
            text !== undefined ? (
              <Badge tone="accent">revised</Badge>
            ) : (
              <DiffStat added={file.added} removed={file.removed} />
            )
          }
          edited={text}
          onEdit={(typed) => choose(approvalId, path, { text: typed === proposed ? undefined : typed })}
          diagnostics={diagnostics}
          focus={review.focus}
        />
      ) : (
        <Loading />
      )}
      {problems && problems.length > 0 && (
        <NewProblems approvalId={approvalId} problems={problems} reviewed={files.map((each) => each.path)} />
      )}
    </div>
  );
}
