import { useChats } from '#renderer/store/chats.ts';
import { goToChat } from '#renderer/store/commands.ts';
import { Dot } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import './sidebar.css';

/** Stands in for a closed sidebar: it leads to a chat that waits or, failing that, to one that is unread. */
export function OtherChat() {
  const chat = useChats(({ list = [], currentId }) => {
    const others = list.filter(({ id }) => id !== currentId);
    return others.find(({ activity }) => activity === 'waiting') ?? others.find(({ unread }) => unread);
  });
  if (!chat) return null;
  const isWaiting = chat.activity === 'waiting';
  return (
    <Button variant="ghost" size="small" className="other-chat" title={chat.title} onClick={() => goToChat(chat.id)}>
      <Dot tone={isWaiting ? 'warning' : 'accent'} />
      <span className="truncate">“{chat.title}”</span> {isWaiting ? 'waits' : 'is unread'}
    </Button>
  );
}
