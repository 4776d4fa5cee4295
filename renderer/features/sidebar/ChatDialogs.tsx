import { useState } from 'react';
import { UnappliedWork } from '#renderer/editor/UnappliedWork.tsx';
import { useChats } from '#renderer/store/chats.ts';
import { goToChat } from '#renderer/store/commands.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { ChatSummary } from '#shared/chat.ts';

interface ChatDialogProps {
  chat: ChatSummary;
  onClose: () => void;
}

export function RenameDialog({ chat, onClose }: ChatDialogProps) {
  const [title, setTitle] = useState(chat.title);
  const isBlank = title.trim() === '';
  const rename = () => isBlank || void invoke('chat.rename', { chatId: chat.id, title }).then(onClose, toastError);
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={isBlank} onClick={rename}>
        Rename
      </Button>
    </>
  );
  return (
    <Dialog title="Rename chat" size="small" footer={footer} onClose={onClose}>
      <TextField
        label="Title"
        maxLength={200}
        value={title}
        onChange={setTitle}
        onEnter={rename}
        onFocus={(event) => event.target.select()}
      />
    </Dialog>
  );
}

export function DeleteDialog({ chat, onClose }: ChatDialogProps) {
  async function remove(): Promise<void> {
    onClose();
    if (useChats.getState().currentId === chat.id) goToChat();
    await invoke('chat.delete', { chatId: chat.id });
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" onClick={() => void remove().catch(toastError)}>
        Delete
      </Button>
    </>
  );
  const description = `“${chat.title}” will be gone for good${chat.branchOf ? '' : ', with any branches'}, and its turns can no longer be rewound. Your files stay as they are.`;
  return (
    <Dialog title="Delete this chat?" size="small" description={description} footer={footer} onClose={onClose}>
      {chat.workspace && !chat.branchOf && (
        <>
          <p className="muted">Its worktree is removed. Work that was not applied can be brought back from Settings.</p>
          <UnappliedWork root={chat.workspace} />
        </>
      )}
    </Dialog>
  );
}
