import { CornerDownRight, Pencil, X } from 'lucide-react';
import { useChats } from '#renderer/store/chats.ts';
import { runCommand } from '#renderer/store/commands.ts';
import { addToDraft, focusComposer } from '#renderer/store/drafts.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import type { QueuedPrompt } from '#shared/chat.ts';
import { countOf, ellipsize } from '#shared/text.ts';

function sendNow(): void {
  runCommand('send-queued');
  focusComposer();
}

export function Queue({ chatId }: { chatId: string }) {
  const queue = useChats((chats) => chats.current?.status.queue);
  if (!queue?.length) return null;
  const remove = (id: string) => invoke('chat.editQueued', { chatId, id });
  // It leaves the queue first, so that the model cannot be sent a message that is being changed.
  const edit = ({ id, ...prompt }: QueuedPrompt) =>
    remove(id)
      .then(() => addToDraft(chatId, prompt))
      .then(focusComposer, toastError);
  return (
    <ul className="queue" aria-label="Queued messages">
      {queue.map((queued, index) => (
        <li key={queued.id}>
          <CornerDownRight className="faint" />
          <span className="truncate spacer">
            {ellipsize(queued.text, 300) || countOf(queued.images.length + queued.attachments.length, 'attachment')}
          </span>
          {index === queue.length - 1 && (
            <Button singleClick size="small" onClick={sendNow}>
              {queue.length > 1 ? 'Send all now' : 'Send now'}
            </Button>
          )}
          <small className="faint">Queued</small>
          <IconButton
            singleClick
            size="small"
            icon={Pencil}
            label="Edit queued message"
            onClick={() => void edit(queued)}
          />
          <IconButton
            singleClick
            size="small"
            icon={X}
            label="Remove queued message"
            onClick={() => void remove(queued.id).catch(toastError)}
          />
        </li>
      ))}
    </ul>
  );
}
