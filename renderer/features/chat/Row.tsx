import { FoldVertical, RotateCw } from 'lucide-react';
import { memo } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { ChatItem, NoticeItem, UserItem } from '#shared/chat.ts';
import { AssistantMessage } from './AssistantMessage.tsx';
import { CallRow } from './CallRow.tsx';
import { Markdown } from './Markdown.tsx';
import type { RewindIntent, TranscriptParts } from './parts.ts';
import { useUnfolded } from './unfolded.ts';
import { UserMessage } from './UserMessage.tsx';

const TONES = { info: 'neutral', warning: 'warning', error: 'danger' } as const;

function NoticeRow({ chatId, item, isLatest }: { chatId: string; item: NoticeItem; isLatest: boolean }) {
  const retry = item.canRetry && isLatest && (
    <Button size="small" icon={RotateCw} onClick={() => void invoke('chat.retry', { chatId }).catch(toastError)}>
      Retry
    </Button>
  );
  return (
    <div id={item.id} className="notice-row" data-findable>
      <Notice tone={TONES[item.level]} actions={retry}>
        {item.text}
      </Notice>
    </div>
  );
}

function Compaction({ id, summary }: { id: string; summary: string }) {
  const [isOpen, toggle] = useUnfolded(id);
  return (
    <div className="compaction">
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <FoldVertical />
        Earlier messages were summarised for the model
      </button>
      {isOpen && <Markdown text={summary} className="aside-text" />}
    </div>
  );
}

interface RowProps {
  chatId: string;
  item: ChatItem;
  parts: TranscriptParts;
  /** The last row of a finished turn. */
  isLatest: boolean;
  onRewind: (rewind: { item: UserItem; intent: RewindIntent }) => void;
}

export const Row = memo(function Row({ chatId, item, parts, isLatest, onRewind }: RowProps) {
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} onRewind={(intent) => onRewind({ item, intent })} />;
    case 'assistant':
      return <AssistantMessage chatId={chatId} item={item} />;
    case 'call':
      return <CallRow item={item} parts={parts} />;
    case 'notice':
      return <NoticeRow chatId={chatId} item={item} isLatest={isLatest} />;
    case 'epoch':
      return <Compaction id={item.id} summary={item.compaction?.summary ?? ''} />;
    case 'news':
      return null;
  }
});
