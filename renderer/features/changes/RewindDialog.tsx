import { useCallback, useState } from 'react';
import { reportRestore } from '#renderer/store/changes.ts';
import { sendMessage, useChats } from '#renderer/store/chats.ts';
import { putInComposer } from '#renderer/store/drafts.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import { TextArea } from '#renderer/ui/TextField.tsx';
import type { UserItem } from '#shared/chat.ts';
import { typedPrompt } from '#shared/mentions.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { isTicked, RewindPreview, type Ticks } from './RewindPreview.tsx';
import './changes.css';

const CHOICES = [
  { value: 'both', label: 'Files and chat' },
  { value: 'files', label: 'Files only' },
  { value: 'chat', label: 'Chat only' },
] as const;

interface Props {
  chatId: string;
  item: UserItem;
  intent: 'rewind' | 'edit';
  onClose: () => void;
}

export function RewindDialog({ chatId, item, intent, onClose }: Props) {
  const isEdit = intent === 'edit';
  const [restore, setRestore] = useState<(typeof CHOICES)[number]['value']>('both');
  const [ticks, setTicks] = useState<Ticks>(new Map());
  const [takesBackCommits, setTakesBackCommits] = useState(false);
  const [text, setText] = useState(item.text);
  const [failure, setFailure] = useState<string>();
  const [isWorking, setWorking] = useState(false);
  const isRunning = useChats((chats) => (chats.current?.status.activity ?? 'idle') !== 'idle');
  const preview = useReply(
    useCallback(
      async () => (isRunning ? undefined : invoke('changes.previewRewind', { chatId, turnId: item.id })),
      [chatId, item.id, isRunning],
    ),
  );
  const plan = preview.value;
  const rows = plan?.files ?? [];
  const hasWork =
    restore === 'chat' ||
    (plan && (restore === 'both' || takesBackCommits || rows.some((row) => isTicked(ticks, row))));
  const canConfirm = hasWork && !isRunning && !isWorking && (!isEdit || text.trim() !== '');

  async function confirm() {
    if (!canConfirm) return;
    setWorking(true);
    try {
      // A row that is ticked by default is not named: if the file has been saved since the preview, it is kept.
      const overwrite = rows.filter((row) => !row.isDefault && isTicked(ticks, row)).map(({ path }) => path);
      const keep = rows.filter((row) => !isTicked(ticks, row)).map(({ path }) => path);
      const outcome = await invoke('changes.rewind', {
        chatId,
        turnId: item.id,
        restore,
        overwrite,
        keep,
        takesBackCommits,
      });
      onClose();
      reportRestore('Rewound.', { ...outcome, chatId }, { offersUndo: !isEdit });
      const prompt = { ...typedPrompt(item), text };
      if (isEdit) {
        sendMessage(prompt).catch((error: unknown) => {
          toastError(error);
          putInComposer(prompt);
        });
      } else if (restore !== 'files') putInComposer(prompt);
    } catch (error) {
      setFailure(messageOf(error));
      setWorking(false);
    }
  }

  const stop = (
    <Button size="small" onClick={() => void invoke('chat.stop', { chatId }).catch(toastError)}>
      Stop it
    </Button>
  );
  const error = failure ?? preview.error;
  return (
    <Dialog
      title={isEdit ? 'Edit and send again' : 'Rewind to before this message'}
      className="rewind"
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={isWorking} disabled={!canConfirm} onClick={() => void confirm()}>
            {isEdit ? 'Rewind and send' : 'Rewind'}
          </Button>
        </>
      }
    >
      {isEdit ? (
        <TextArea label="Edited message" rows={4} value={text} onChange={setText} onEnter={() => void confirm()} />
      ) : (
        <blockquote>{ellipsize(item.text, 300)}</blockquote>
      )}
      <fieldset className="rewind-choices" aria-label="What to restore">
        {CHOICES.filter(({ value }) => !isEdit || value !== 'files').map(({ value, label }) => (
          <label key={value}>
            <input type="radio" name="restore" checked={restore === value} onChange={() => setRestore(value)} />
            {label}
          </label>
        ))}
      </fieldset>
      <p className="muted">
        {restore === 'files' ? 'The chat stays as it is' : 'The later chat is kept as a branch'}
        {restore === 'chat' ? ', and no file changes.' : '.'} You can undo a rewind.
      </p>
      {isRunning && <Notice actions={stop}>A turn is still running.</Notice>}
      {restore !== 'chat' && plan && (
        <RewindPreview
          plan={plan}
          ticks={ticks}
          onTicks={setTicks}
          takesBackCommits={takesBackCommits}
          onTakesBackCommits={setTakesBackCommits}
        />
      )}
      {restore !== 'chat' && !plan && !isRunning && !error && <Spinner label="Comparing the files" />}
      {error && <Notice tone="danger">{error}</Notice>}
    </Dialog>
  );
}
