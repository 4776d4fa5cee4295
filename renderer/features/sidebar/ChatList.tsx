import { useEffect, useMemo, useState } from 'react';
import { VList } from 'virtua';
import { useChats, useCurrentChatId } from '#renderer/store/chats.ts';
import { chatRows } from './chat-rows.ts';
import { ChatRow } from './ChatRow.tsx';

const CLOCK_MS = 60_000;

export function ChatList() {
  const chats = useChats((state) => state.list);
  const currentId = useCurrentChatId();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  const rows = useMemo(() => chatRows(chats ?? [], currentId, now), [chats, currentId, now]);
  if (rows.length === 0) return <p className="sidebar-note">Your chats in this project will be listed here.</p>;
  return (
    <VList className="sidebar-list" data={rows}>
      {(row) =>
        row.kind === 'heading' ? (
          <h2 key={row.id} className="sidebar-day">
            {row.id}
          </h2>
        ) : (
          <ChatRow key={row.id} {...row} isCurrent={row.id === currentId} />
        )
      }
    </VList>
  );
}
