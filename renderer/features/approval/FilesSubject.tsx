import { CornerUpLeft } from 'lucide-react';
import { FilePath } from '#renderer/editor/FileBar.tsx';
import { useCommentCount } from '#renderer/store/comments.ts';
import { choiceOf, showInReview, useReview } from '#renderer/store/review-choices.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import type { FileChangeSummary } from '#shared/changes.ts';
import { describeReport } from '#shared/diagnostics-text.ts';
import { countOf } from '#shared/text.ts';
import { Preflight } from './Preflight.tsx';
import { useReviewChecks } from './use-review-checks.ts';

interface FilesSubjectProps {
  chatId: string;
  approvalId: string;
  files: FileChangeSummary[];
  /** Denies the change, and tells the model this. */
  onSendBack: (text: string) => void;
}

export function FilesSubject({ chatId, approvalId, files, onSendBack }: FilesSubjectProps) {
  useReviewChecks(chatId, approvalId);
  const review = useReview(approvalId);
  const comments = useCommentCount(approvalId);
  const report = review.checked?.report;
  const problems = report?.items.length ? `Correct this, and propose the change again.\n${describeReport(report)}` : '';

  return (
    <>
      <ul className="approval-box approval-files">
        {files.map(({ path, status, added, removed }) => {
          const { keep, text } = choiceOf(review, path);
          const isOutdated = review.outdated.includes(path);
          const remark = isOutdated
            ? 'changed on disk'
            : !keep
              ? 'left out'
              : text !== undefined
                ? 'revised'
                : status === 'added' && 'new';
          return (
            <li key={path}>
              <button type="button" onClick={() => showInReview(approvalId, path)}>
                <FilePath path={path} />
                {keep && text === undefined && <DiffStat added={added} removed={removed} />}
                {remark && <span data-tone={isOutdated ? 'warning' : 'neutral'}>{remark}</span>}
                <span className="show-diff">Show diff</span>
              </button>
            </li>
          );
        })}
      </ul>
      <div className="approval-checks">
        <Preflight review={review} />
        {comments > 0 && (
          <span className="muted">{countOf(comments, 'comment goes', 'comments go')} with your answer</span>
        )}
        {(problems || comments > 0) && (
          <Button
            singleClick
            size="small"
            icon={CornerUpLeft}
            onClick={() => onSendBack(problems || 'Revise the change, and propose it again.')}
          >
            Send back
          </Button>
        )}
      </div>
    </>
  );
}
