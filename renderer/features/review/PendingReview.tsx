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
import type { FileChangeSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { NewProblems } from './NewProblems.tsx';
import './review.css';

interface PendingReviewProps {
  chatId: string;
  approvalId: string;
  files: FileChangeSummary[];
}

export function PendingReview({ chatId, approvalId, files }: PendingReviewProps) {
  const review = useReview(approvalId);
  const file = files.find((each) => each.path === review.selected) ?? files[0];
  const path = file?.path ?? '';
  const { keep, text } = choiceOf(review, path);
  const { value: sides, error } = useReply(
    useCallback(() => invoke('review.sides', { chatId, approvalId, path }), [chatId, approvalId, path]),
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
      {review.outdated.includes(path) && (
        <Notice tone="warning">
          This file has changed on disk since the model proposed this, so it will not be written. The model is told, and
          can propose it again.{text !== undefined && ' Your edits go to the model with your answer.'}
        </Notice>
      )}
      {!keep && <Notice>This file is left out, and stays as it is.</Notice>}
      {keep && sides?.kind === 'text' && sides.unseen && <Notice tone="warning">{sides.unseen}</Notice>}
      {error ? (
        <EmptyState icon={FileX} title="The change cannot be shown" description={error} />
      ) : sides && file ? (
        <DiffView
          key={path}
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
