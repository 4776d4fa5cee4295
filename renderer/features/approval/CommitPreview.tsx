import { useCallback } from 'react';
import { MovedPath } from '#renderer/editor/FileBar.tsx';
import { invoke } from '#renderer/store/ipc.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { countOf } from '#shared/text.ts';

const MAX_LISTED = 200;

/** What a command's `git commit` would hold, the user's own staged work included. */
export function CommitPreview({ chatId, command, folder }: { chatId: string; command: string; folder: string }) {
  const { value: preview, error } = useReply(
    useCallback(() => invoke('git.previewCommit', { chatId, command, folder }), [chatId, command, folder]),
  );
  if (error) return <p className="approval-facts">What it would commit is not known: {error}</p>;
  if (!preview) return null;
  const { files, amends, isUncertain } = preview;
  const count = countOf(files.length, 'file');
  return (
    <>
      <p className="approval-facts">
        {amends ? `It would add ${count} to the last commit` : `The commit would hold ${count}`}
        {isUncertain ? ', as things stand. The rest of the command may change that.' : '.'}
      </p>
      {files.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls.
        <ul className="approval-box commit-preview" aria-label="In the commit" tabIndex={0}>
          {files.slice(0, MAX_LISTED).map((file) => (
            <li key={file.path}>
              <MovedPath file={file} />
              {file.status !== 'changed' && (
                <span className="muted">{file.status === 'added' ? 'new' : 'deleted'}</span>
              )}
              <DiffStat added={file.added} removed={file.removed} />
            </li>
          ))}
          {files.length > MAX_LISTED && <li className="muted">and {files.length - MAX_LISTED} more</li>}
        </ul>
      )}
    </>
  );
}
