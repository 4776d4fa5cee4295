import { MessageSquare } from 'lucide-react';
import { countOf } from '#shared/text.ts';
import { useChats } from '../store/chats.ts';
import { clearComments, commentsIn, restoreComments, useCommentCount } from '../store/comments.ts';
import { EMPTY_PROMPT } from '../store/drafts.ts';
import { commentsText } from '../store/feedback-text.ts';
import { textIn } from '../store/file-edits.ts';
import { invoke } from '../store/ipc.ts';
import { toast, toastError } from '../store/layout.ts';
import { currentWorktreeRoot } from '../store/worktrees.ts';
import { Button } from '../ui/Button.tsx';
import './editor.css';

const textAsLeft = (chatId: string, path: string) =>
  invoke('changes.sides', { chatId, scope: {}, path }).then(
    (sides) => (sides.kind === 'text' ? sides.after : undefined),
    () => '',
  );

/** A file outside the project is taken as the chat left it, and one that is gone as empty. */
const presentText = (chatId: string, path: string) =>
  invoke('files.read', { workspace: currentWorktreeRoot(), path }).then(
    (content) => (content?.kind === 'missing' ? textAsLeft(chatId, path) : textIn(content)),
    () => textAsLeft(chatId, path),
  );

/** The lines are counted in the files as they are now, since those are what the model will open. */
async function send(scope: string): Promise<void> {
  const chatId = useChats.getState().currentId;
  const comments = commentsIn(scope);
  if (!chatId || comments.length === 0) return;
  clearComments(scope);
  try {
    const paths = [...new Set(comments.map(({ path }) => path))];
    const texts = await Promise.all(paths.map((path) => presentText(chatId, path)));
    const text = commentsText(comments, (path) => texts[paths.indexOf(path)]);
    await invoke('chat.send', { chatId, prompt: { ...EMPTY_PROMPT, text } });
  } catch (error) {
    restoreComments(comments);
    toastError(error);
  }
}

function discard(scope: string): void {
  const comments = commentsIn(scope);
  clearComments(scope);
  const action = { label: 'Bring back', run: () => restoreComments(comments) };
  toast(`Discarded ${countOf(comments.length, 'comment')}.`, { action, chatId: useChats.getState().currentId });
}

/** Sends a scope's comments to the current chat, as one message. */
export function CommentBar({ scope }: { scope: string }) {
  const count = useCommentCount(scope);
  if (count === 0) return null;
  return (
    <div className="comment-bar">
      <MessageSquare />
      <span className="spacer">{countOf(count, 'comment')}</span>
      <Button size="small" variant="ghost" onClick={() => discard(scope)}>
        Discard
      </Button>
      <Button size="small" variant="primary" onClick={() => void send(scope)}>
        Send comments
      </Button>
    </div>
  );
}
