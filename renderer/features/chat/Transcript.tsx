import { ArrowDown } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer } from 'virtua';
import { useChats } from '#renderer/store/chats.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import type { ChatItem, ChatState, UserItem } from '#shared/chat.ts';
import { ActivityLine } from './ActivityLine.tsx';
import { useFollow } from './follow.ts';
import { useFound } from './found.ts';
import type { RewindIntent, TranscriptParts } from './parts.ts';
import { Row } from './Row.tsx';
import './transcript.css';

const LOAD_EARLIER_WITHIN_PX = 600;

interface TranscriptProps {
  chatId: string;
  parts: TranscriptParts;
}

function isShown(item: ChatItem): boolean {
  if (item.kind === 'assistant') return Boolean(item.text || item.reasoning) || item.state === 'stopped';
  return item.kind === 'epoch' ? Boolean(item.compaction) : item.kind !== 'news';
}

function ItemList({ chatId, parts, chat: { items, hasEarlier, status } }: TranscriptProps & { chat: ChatState }) {
  const scroller = useRef<HTMLDivElement>(null);
  const { isFollowing, follow, stopFollowing } = useFollow(scroller);
  const [rewind, setRewind] = useState<{ item: UserItem; intent: RewindIntent }>();
  const rows = useMemo(() => items.filter(isShown), [items]);
  const latestTodos = rows.findLast((item) => item.kind === 'call' && item.result?.metadata.todos);

  // The list has to be told when rows arrive at its top, or the visible rows would shift.
  const [drawn, setDrawn] = useState({ rows, grewAtTop: false });
  if (drawn.rows !== rows) setDrawn({ rows, grewAtTop: drawn.rows.length > 0 && drawn.rows[0]?.id !== rows[0]?.id });

  const requested = useRef<string>(undefined);
  function loadEarlier(): void {
    const beforeItemId = items[0]?.id;
    if (!hasEarlier || !beforeItemId || requested.current === beforeItemId) return;
    requested.current = beforeItemId;
    invoke('chat.loadEarlier', { chatId, beforeItemId }).catch(toastError);
  }
  const loadEarlierIfNear = () => (scroller.current?.scrollTop ?? 0) < LOAD_EARLIER_WITHIN_PX && loadEarlier();
  const foundRow = useFound(rows, { scroller, loadEarlier, stopFollowing });

  // Sending a message scrolls to the end. A queued message does not, since the user may be reading by then.
  const isIdle = status.activity === 'idle';
  useEffect(() => {
    if (!isIdle) follow();
  }, [isIdle, follow]);

  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <div ref={scroller} className="transcript" role="log" aria-label="Transcript" aria-live="off" tabIndex={0}>
        <div className="chat-column" onWheel={loadEarlierIfNear}>
          <Virtualizer
            data={rows}
            keepMounted={foundRow === undefined ? undefined : [foundRow]}
            scrollRef={scroller}
            shift={drawn.grewAtTop}
            bufferSize={600}
            onScroll={loadEarlierIfNear}
          >
            {(item) => (
              <Row
                key={item.id}
                chatId={chatId}
                item={item}
                parts={parts}
                isLatest={item === latestTodos || (isIdle && item === rows.at(-1))}
                onRewind={setRewind}
              />
            )}
          </Virtualizer>
          <ActivityLine status={status} />
        </div>
      </div>
      {!isFollowing && (
        <IconButton
          variant="secondary"
          className="jump-to-end"
          icon={ArrowDown}
          label="Jump to the end"
          onClick={() => {
            useChats.setState({ found: undefined });
            follow();
          }}
        />
      )}
      {rewind && <parts.RewindDialog chatId={chatId} {...rewind} onClose={() => setRewind(undefined)} />}
    </>
  );
}

export function Transcript(props: TranscriptProps) {
  const chat = useChats((chats) => chats.current);
  return chat ? <ItemList {...props} chat={chat} /> : <Loading />;
}
