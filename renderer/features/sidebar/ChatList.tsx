import { ChevronDown, ChevronRight } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { VList } from 'virtua';
import { useChats, useCurrentChatId } from '#renderer/store/chats.ts';
import { chatRows } from './chat-rows.ts';
import { ChatRow } from './ChatRow.tsx';

const CLOCK_MS = 60_000;

export function ChatList() {
  const chats = useChats((state) => state.list);
  const currentId = useCurrentChatId();
  const [showsArchived, setShowsArchived] = useState(false);
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  const rows = useMemo(
    () => chatRows(chats ?? [], currentId, now, showsArchived),
    [chats, currentId, now, showsArchived],
  );
  if (rows.length === 0) return <p className="sidebar-note">Your chats in this project will be listed here.</p>;
  return (
    <VList className="sidebar-list" data={rows}>
      {(row) =>
        row.kind === 'heading' ? (
          <h2 key={row.id} className="sidebar-day">
            {row.id}
          </h2>
        ) : row.kind === 'archive' ? (
          <div key={row.id} className="chat-row sidebar-archive">
            <button
              type="button"
              className="chat-link"
              aria-expanded={showsArchived}
              onClick={() => setShowsArchived(!showsArchived)}
            >
              Archived <span className="spacer">{row.count}</span>
              {showsArchived ? <ChevronDown size={12} /> : <ChevronRight size={12} />}
            </button>
          </div>
        ) : (
          <ChatRow key={row.id} {...row} isCurrent={row.id === currentId} />
        )
      }
    </VList>
  );
}
