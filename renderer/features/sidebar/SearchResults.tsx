import { GitFork } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useChats, useCurrentChatId } from '#renderer/store/chats.ts';
import { goToChat } from '#renderer/store/commands.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { ChatMatch } from '#shared/api/chats.ts';
import { searchPattern } from '#shared/text.ts';

const TYPING_PAUSE_MS = 100;

function Marked({ text, query }: { text: string; query: string }) {
  return text
    .split(searchPattern(query))
    .map((part, index) => (index % 2 === 0 ? part : <mark key={index}>{part}</mark>));
}

export function SearchResults({ query }: { query: string }) {
  const [matches, setMatches] = useState<ChatMatch[]>();
  const currentId = useCurrentChatId();
  useEffect(() => {
    let isLatest = true;
    const search = () =>
      void invoke('chats.search', { query }).then((found) => isLatest && setMatches(found), toastError);
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [query]);
  function open(chatId: string, itemId?: string): void {
    goToChat(chatId);
    useChats.setState({ found: itemId ? { itemId, pattern: searchPattern(query) } : undefined });
  }
  if (matches?.length === 0) return <p className="sidebar-note">No chat mentions that.</p>;
  return (
    <div className="sidebar-list search-results">
      {matches?.map(({ chat, excerpt, itemId }) => (
        <div key={chat.id} className="chat-row" data-current={chat.id === currentId}>
          <button type="button" className="chat-link" onClick={() => open(chat.id, itemId)}>
            <span className="truncate">
              <Marked text={chat.title} query={query} />
            </span>
            {chat.branchOf && (
              <span className="chat-branches faint">
                <GitFork size={12} />
                Branch from before a rewind
              </span>
            )}
            <small>
              <Marked text={excerpt} query={query} />
            </small>
          </button>
        </div>
      ))}
    </div>
  );
}
