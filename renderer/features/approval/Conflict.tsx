import { choose, showInReview } from '#renderer/store/review-choices.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { SavedMeanwhile } from '#shared/approval.ts';
import { visible } from '#shared/visible.ts';

/** The choice between a file that was saved during its review, and the proposal for the same lines. */
export function Conflict({ approvalId, file: { path, version } }: { approvalId: string; file: SavedMeanwhile }) {
  const overwrite = () => {
    choose(approvalId, path, { overwrites: version });
    showInReview(approvalId, path);
  };
  return (
    <Notice
      tone="warning"
      className="approval-conflict"
      actions={
        <>
          <Button singleClick size="small" onClick={() => choose(approvalId, path, { keep: false })}>
            Keep what is on disk
          </Button>
          {version && (
            <Button singleClick size="small" onClick={overwrite}>
              Use the proposal
            </Button>
          )}
        </>
      }
    >
      {`\`${visible(path)}\` has changed on disk, and cannot be merged with the proposal. No file is written until you choose.`}
    </Notice>
  );
}
