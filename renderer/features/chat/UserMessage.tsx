import { History, Pencil } from 'lucide-react';
import { useChats } from '#renderer/store/chats.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { PromptFiles } from '#renderer/ui/PromptFiles.tsx';
import type { UserItem } from '#shared/chat.ts';
import { headOf } from '#shared/text.ts';
import type { RewindIntent } from './parts.ts';
import { useUnfolded } from './unfolded.ts';

const FOLDED_CHARACTERS = 1200;
const FOLDED_LINES = 12;

export function UserMessage({ item, onRewind }: { item: UserItem; onRewind: (intent: RewindIntent) => void }) {
  const isFound = useChats(({ found }) => found?.itemId === item.id);
  const [isOpen, toggle] = useUnfolded(item.id, isFound);
  const text = item.text.trimEnd();
  const start = headOf(text, FOLDED_CHARACTERS).split('\n', FOLDED_LINES).join('\n');
  const isLong = start.length < text.length;
  return (
    <div className="user-row">
      <article id={item.id} className="user-message" aria-label="Your message">
        {text && <p data-findable>{isLong && !isOpen ? `${start}…` : text}</p>}
        {isLong && (
          <button type="button" className="text-button" aria-expanded={isOpen} onClick={toggle}>
            {isOpen ? 'Show less' : 'Show all'}
          </button>
        )}
        <PromptFiles images={item.images} attachments={item.attachments} />
        <div className="row-actions">
          <CopyButton text={item.text} />
          <IconButton size="small" icon={Pencil} label="Edit" onClick={() => onRewind('edit')} />
          <IconButton size="small" icon={History} label="Rewind" onClick={() => onRewind('rewind')} />
        </div>
      </article>
    </div>
  );
}
