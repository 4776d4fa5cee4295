import { MessageSquare } from 'lucide-react';
import { countOf } from '#shared/text.ts';
import { sendMessage } from '../store/chats.ts';
import { clearComments, commentsMessage, useCommentCount } from '../store/comments.ts';
import { toastError } from '../store/layout.ts';
import { Button } from '../ui/Button.tsx';
import './editor.css';

/** Sends a scope's comments to the current chat, as one message. */
export function CommentBar({ scope }: { scope: string }) {
  const count = useCommentCount(scope);
  if (count === 0) return null;
  const send = () => sendMessage(commentsMessage(scope)).then(() => clearComments(scope), toastError);
  return (
    <div className="comment-bar">
      <MessageSquare />
      <span className="spacer">{countOf(count, 'comment')}</span>
      <Button size="small" variant="ghost" onClick={() => clearComments(scope)}>
        Discard
      </Button>
      <Button size="small" variant="primary" onClick={() => void send()}>
        Send comments
      </Button>
    </div>
  );
}
