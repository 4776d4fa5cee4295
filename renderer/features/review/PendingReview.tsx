import { RotateCcw } from 'lucide-react';
import { useMemo } from 'react';
import { DiffStack } from '#renderer/editor/DiffStack.tsx';
import { asChosen, choiceOf, choose, useReview } from '#renderer/store/review-choices.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { FileChangeSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { NewProblems } from './NewProblems.tsx';
import { ReviewedFile } from './ReviewedFile.tsx';
import './review.css';

interface PendingReviewProps {
  chatId: string;
  approvalId: string;
  files: FileChangeSummary[];
}

export function PendingReview({ chatId, approvalId, files: proposed }: PendingReviewProps) {
  const review = useReview(approvalId);
  const { selected, focus, savedMeanwhile } = review;
  const target = useMemo(() => (selected ? { path: selected, line: focus?.line } : undefined), [selected, focus]);
  const files = proposed.map((file) => asChosen(review, file));
  const problems = review.checked?.report?.items;

  const errorBadge = (of: FileChangeSummary) => {
    const count = problems?.filter((problem) => problem.path === of.path && problem.severity === 'error').length;
    return Boolean(count) && <Badge tone="danger">{countOf(count ?? 0, 'error')}</Badge>;
  };
  return (
    <div className="review">
      <DiffStack
        files={files}
        counted={files.filter(({ path }) => choiceOf(review, path).keep)}
        target={target}
        versionOf={({ path }) => `${approvalId} ${path} ${savedMeanwhile.find((each) => each.path === path)?.version}`}
        hasList={files.length > 1}
        leading={({ path }) => (
          <Checkbox
            label={`Include ${path}`}
            checked={choiceOf(review, path).keep}
            onChange={(keep) => choose(approvalId, path, { keep })}
          />
        )}
        trailing={errorBadge}
        actions={({ path }) =>
          choiceOf(review, path).text !== undefined && (
            <>
              <Badge tone="accent">revised</Badge>
              <IconButton
                size="small"
                icon={RotateCcw}
                label="Restore the proposal"
                onClick={() => choose(approvalId, path, { text: undefined })}
              />
            </>
          )
        }
      >
        {({ path }, slot) => <ReviewedFile chatId={chatId} approvalId={approvalId} path={path} slot={slot} />}
      </DiffStack>
      {problems && problems.length > 0 && (
        <NewProblems approvalId={approvalId} problems={problems} reviewed={files.map((each) => each.path)} />
      )}
    </div>
  );
}
