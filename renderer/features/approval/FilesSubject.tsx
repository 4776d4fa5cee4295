import { CornerUpLeft } from 'lucide-react';
import { useCommentCount } from '#renderer/store/comments.ts';
import { asChosen, choiceOf, conflictIn, showInReview, useReview } from '#renderer/store/review-choices.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import type { FileChoice } from '#shared/approval.ts';
import type { FileChangeSummary } from '#shared/changes.ts';
import { describeReport } from '#shared/diagnostics-text.ts';
import { countOf } from '#shared/text.ts';
import { Conflict } from './Conflict.tsx';
import { Preflight } from './Preflight.tsx';
import { useReviewChecks } from './use-review-checks.ts';

interface FilesSubjectProps {
  chatId: string;
  approvalId: string;
  files: FileChangeSummary[];
  /** Denies the change, and tells the model this. */
  onSendBack: (text: string) => void;
}

const SAVED_REMARKS = {
  merged: 'merges with your save',
  overwritten: 'replaces your save',
  conflict: 'changed on disk',
};

function remarkOn({ status, from }: FileChangeSummary, { keep, text }: FileChoice): string | undefined {
  if (!keep) return 'left out';
  if (text !== undefined) return 'revised';
  return from ? `moved from ${from}` : { added: 'new', deleted: 'deleted', changed: undefined }[status];
}

export function FilesSubject({ chatId, approvalId, files, onSendBack }: FilesSubjectProps) {
  useReviewChecks(chatId, approvalId);
  const review = useReview(approvalId);
  const comments = useCommentCount(approvalId);
  const conflict = conflictIn(review);
  const report = review.checked?.report;
  const problems = report?.items.length ? `Correct this, and propose the change again.\n${describeReport(report)}` : '';

  return (
    <>
      <ul className="approval-box approval-files">
        {files.map((file) => {
          const { path, added, removed } = asChosen(review, file);
          const saved = review.savedMeanwhile.find((each) => each.path === path);
          const remark = saved ? SAVED_REMARKS[saved.outcome] : remarkOn(file, choiceOf(review, path));
          return (
            <li key={path}>
              <button type="button" onClick={() => showInReview(approvalId, path)}>
                <FilePath path={path} />
                {!saved && <DiffStat added={added} removed={removed} />}
                {remark && (
                  <span data-tone={saved && saved.outcome !== 'merged' ? 'warning' : 'neutral'}>{remark}</span>
                )}
                <span className="show-diff">Show diff</span>
              </button>
            </li>
          );
        })}
      </ul>
      {conflict && <Conflict key={conflict.path} approvalId={approvalId} file={conflict} />}
      <div className="approval-checks">
        {!conflict && <Preflight review={review} />}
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
