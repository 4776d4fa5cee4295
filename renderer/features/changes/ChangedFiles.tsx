import { SquareArrowOutUpRight, Undo2 } from 'lucide-react';
import { DiffStack } from '#renderer/editor/DiffStack.tsx';
import { useChanges } from '#renderer/store/changes.ts';
import { chooseForCommit, commitChoiceOf, useCommit } from '#renderer/store/commit.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { ChangedFile } from '#shared/changes.ts';
import { ChangedFileDiff } from './ChangedFileDiff.tsx';
import { useRevert } from './use-revert.tsx';
import type { Source } from './use-shown-changes.ts';

interface Props {
  source: Source;
  files: ChangedFile[];
  commentScope: string;
  isCommitting: boolean;
}

export function ChangedFiles({ source, files, commentScope, isCommitting }: Props) {
  const { chatId } = source;
  const target = useChanges((changes) => changes.target);
  const draft = useCommit(chatId);
  const { revert, ask, dialog } = useRevert(source);
  const open = (path: string) =>
    'base' in source
      ? invoke('git.openInEditor', { chatId, path })
      : invoke('changes.openInEditor', { ...source, path });
  const badge = (file: ChangedFile) => {
    if (isCommitting && typeof commitChoiceOf(draft, file) === 'object') return <Badge tone="accent">Some hunks</Badge>;
    if (file.mayHoldSecrets) return <Badge tone="warning">Secrets</Badge>;
    return file.isUncertain && <Badge tone="warning">Uncertain</Badge>;
  };
  return (
    <>
      <DiffStack
        files={files}
        target={target}
        versionOf={({ path, revision }) => `${path} ${revision}`}
        leading={(file) =>
          isCommitting && (
            <Checkbox
              label={`Commit ${file.path}`}
              checked={commitChoiceOf(draft, file) !== undefined}
              onChange={(isOn) => chooseForCommit(chatId, [file.path], isOn ? 'whole' : undefined)}
            />
          )
        }
        trailing={badge}
        actions={(file) => (
          <>
            <IconButton
              size="small"
              icon={SquareArrowOutUpRight}
              label="Open in your editor"
              disabled={file.status === 'deleted'}
              onClick={() => void open(file.path).catch(toastError)}
            />
            {chatId && <IconButton size="small" icon={Undo2} label="Revert file" onClick={() => ask({ file })} />}
          </>
        )}
      >
        {(file, slot) => (
          <ChangedFileDiff
            source={source}
            file={file}
            slot={slot}
            commentScope={commentScope}
            commit={isCommitting ? { choice: commitChoiceOf(draft, file) } : undefined}
            onRevert={revert}
          />
        )}
      </DiffStack>
      {dialog}
    </>
  );
}
