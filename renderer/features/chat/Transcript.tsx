import { ArrowDown } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { Virtualizer } from 'virtua';
import { useChats } from '#renderer/store/chats.ts';
import { useFind } from '#renderer/store/find.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { usePlans } from '#renderer/store/plans.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import type { ChatState, UserItem } from '#shared/chat.ts';
import { ActivityLine } from './ActivityLine.tsx';
import { FindBar } from './FindBar.tsx';
import { useFollow } from './follow.ts';
import { useFound } from './found.ts';
import type { RewindIntent, TranscriptParts } from './parts.ts';
import { ReadsRow } from './ReadsRow.tsx';
import { Row } from './Row.tsx';
import { gatherReads, rowsOf } from './rows.ts';
import { useIsRunUnfolded } from './unfolded.ts';
import './transcript.css';

const LOAD_EARLIER_WITHIN_PX = 600;

interface TranscriptProps {
  chatId: string;
  parts: TranscriptParts;
}

function ItemList({ chatId, parts, chat: { items, hasEarlier, status } }: TranscriptProps & { chat: ChatState }) {
  const scroller = useRef<HTMLDivElement>(null);
  const { isFollowing, follow, stopFollowing } = useFollow(scroller);
  const [rewind, setRewind] = useState<{ item: UserItem; intent: RewindIntent }>();
  const gathered = useMemo(() => gatherReads(items), [items]);
  const isRunOpen = useIsRunUnfolded(useChats(({ found }) => found?.itemId));
  const rows = useMemo(() => rowsOf(gathered, isRunOpen), [gathered, isRunOpen]);

  // The list has to be told when rows arrive at its top, or the visible rows would shift.
  const [drawn, setDrawn] = useState({ rows, grewAtTop: false });
  if (drawn.rows !== rows) setDrawn({ rows, grewAtTop: drawn.rows.length > 0 && drawn.rows[0]?.id !== rows[0]?.id });

  const requested = useRef<{ beforeItemId: string; untilItemId?: string }>(undefined);
  function loadEarlier(untilItemId?: string): void {
    const beforeItemId = items[0]?.id;
    const isRequested =
      requested.current?.beforeItemId === beforeItemId &&
      (!untilItemId || requested.current?.untilItemId === untilItemId);
    if (!hasEarlier || !beforeItemId || isRequested) return;
    requested.current = { beforeItemId, untilItemId };
    invoke('chat.loadEarlier', { chatId, ...requested.current }).catch(toastError);
  }
  const loadEarlierIfNear = () => (scroller.current?.scrollTop ?? 0) < LOAD_EARLIER_WITHIN_PX && loadEarlier();
  // A page of reads folds into one row, which leaves nothing to scroll.
  const fillView = useEffectEvent(() => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if ((isFollowing ? scrollHeight - clientHeight : scrollTop) < LOAD_EARLIER_WITHIN_PX) loadEarlier();
  });
  const firstId = items[0]?.id;
  useEffect(() => {
    const frame = requestAnimationFrame(() => fillView());
    return () => cancelAnimationFrame(frame);
  }, [firstId]);
  const foundRow = useFound(rows, { scroller, loadEarlier, stopFollowing });

  // Sending a message scrolls to the end. A queued message does not, since the user may be reading by then.
  const isIdle = status.activity === 'idle';
  useEffect(() => {
    if (!isIdle) follow();
  }, [isIdle, follow]);
  const isEditingPlan = usePlans(({ editingId }) => editingId !== undefined);
  useEffect(() => {
    if (isEditingPlan) follow();
  }, [isEditingPlan, follow]);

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
            {(row) =>
              row.kind === 'reads' ? (
                <ReadsRow key={row.id} run={row} isOpen={row.isOpen} />
              ) : (
                <div key={row.id} className={row.isInRun ? 'in-run' : undefined}>
                  <Row
                    chatId={chatId}
                    item={row.item}
                    parts={parts}
                    isLatest={isIdle && row === rows.at(-1)}
                    onRewind={setRewind}
                  />
                </div>
              )
            }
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
  const isFinding = useFind(({ chatId }) => chatId === props.chatId);
  // The bar closes with its chat, or it would take the focus when the user comes back.
  useEffect(() => () => useFind.setState({ chatId: undefined }), []);
  return (
    <>
      {isFinding && <FindBar chatId={props.chatId} />}
      {chat ? <ItemList {...props} chat={chat} /> : <Loading />}
    </>
  );
}
