import { FileX, SquareArrowOutUpRight, Undo2 } from 'lucide-react';
import { useCallback, useRef, useState } from 'react';
import { DiffView } from '#renderer/editor/DiffView.tsx';
import { reportRestore } from '#renderer/store/changes.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { ChangedFile, ChangeScope } from '#shared/changes.ts';

interface Props {
  chatId: string;
  scope: ChangeScope;
  file: ChangedFile;
  commentScope: string;
}

interface Revert {
  text?: string;
  force?: boolean;
}

/** One revision of one file: its parent gives it a new key when either changes. */
export function ChangedFileDiff({ chatId, scope, file, commentScope }: Props) {
  const [target] = useState({ chatId, scope, path: file.path });
  const { value: sides, error } = useReply(useCallback(() => invoke('changes.sides', target), [target]));
  const [question, setQuestion] = useState<Revert>();
  // Once a revert has landed this diff is out of date, and a second one made from it would bring the first back.
  const isSpent = useRef(false);

  async function revert(how: Revert) {
    setQuestion(undefined);
    if (isSpent.current) return;
    isSpent.current = true;
    try {
      const restoreId = await invoke('changes.revert', { ...target, ...how });
      isSpent.current = restoreId !== undefined;
      const outcome = { chatId, restoreId, restored: [], kept: [], failed: [] };
      if (isSpent.current) reportRestore('Reverted.', outcome, { offersUndo: true });
      else setQuestion({ ...how, force: true });
    } catch (failure) {
      isSpent.current = false;
      toastError(failure);
    }
  }

  if (error) return <EmptyState icon={FileX} title="This diff cannot be shown" description={`Because ${error}.`} />;
  if (!sides) return <Loading />;
  const unseen = sides.kind === 'text' && sides.unseen;
  const looksSame = sides.kind === 'text' && file.status === 'changed' && sides.before === sides.after;
  const note =
    [file.note, unseen].filter(Boolean).join(' ') || (looksSame && 'Only its line ends or encoding changed.');
  const wholeRevert =
    file.status === 'added'
      ? 'deletes it'
      : 'takes back this chat’s changes, and keeps those that are known to be others’';
  return (
    <>
      {note && <Notice>{note}</Notice>}
      <DiffView
        path={file.path}
        sides={sides}
        commentScope={commentScope}
        hunkAction={file.status === 'changed' ? { label: 'Revert', run: (text) => void revert({ text }) } : undefined}
        actions={
          <>
            <IconButton
              size="small"
              icon={SquareArrowOutUpRight}
              label="Open in your editor"
              disabled={file.status === 'deleted'}
              onClick={() => void invoke('changes.openInEditor', target).catch(toastError)}
            />
            <IconButton size="small" icon={Undo2} label="Revert file" onClick={() => setQuestion({})} />
          </>
        }
      />
      {question && (
        <Dialog
          size="small"
          title={question.force ? 'Overwrite the other changes?' : 'Revert this file?'}
          description={
            question.force
              ? `\`${file.path}\` has been changed outside this chat, in a way that cannot be merged with this revert. You can undo it under History.`
              : `Reverting \`${file.path}\` ${wholeRevert}.`
          }
          onClose={() => setQuestion(undefined)}
          footer={
            <>
              <Button onClick={() => setQuestion(undefined)}>Cancel</Button>
              <Button variant={question.force ? 'danger' : 'primary'} onClick={() => void revert(question)}>
                {question.force ? 'Overwrite' : 'Revert'}
              </Button>
            </>
          }
        />
      )}
    </>
  );
}
