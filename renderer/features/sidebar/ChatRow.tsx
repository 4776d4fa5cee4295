import {
  Archive,
  ArchiveRestore,
  Download,
  Ellipsis,
  FolderGit2,
  GitFork,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from 'lucide-react';
import { useState } from 'react';
import { archiveChat, markChat, togglePinned } from '#renderer/store/chat-marks.ts';
import { exportChat } from '#renderer/store/chats.ts';
import { goToChat } from '#renderer/store/commands.ts';
import { Dot } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { lazyPart } from '#renderer/ui/lazy.tsx';
import { Menu, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { ChatSummary } from '#shared/chat.ts';
import { countOf } from '#shared/text.ts';

const RenameDialog = lazyPart(async () => (await import('./ChatDialogs.tsx')).RenameDialog);
const DeleteDialog = lazyPart(async () => (await import('./ChatDialogs.tsx')).DeleteDialog);

interface ChatRowProps {
  chat: ChatSummary;
  isCurrent: boolean;
  isBranch: boolean;
  branches: number;
}

export function ChatRow({ chat, isCurrent, isBranch, branches }: ChatRowProps) {
  const [shown, setShown] = useState<'menu' | 'rename' | 'delete'>();
  const close = () => setShown(undefined);
  const isUnread = chat.unread && chat.activity === 'idle';
  const actions = (
    <Button
      variant="ghost"
      size="small"
      icon={Ellipsis}
      className="icon-button"
      aria-label={`Actions for ${chat.title}`}
    />
  );
  return (
    <div className="chat-row" data-current={isCurrent} data-branch={isBranch} data-unread={isUnread}>
      <button
        type="button"
        className="chat-link"
        title={isBranch ? `${chat.title} (as it was before a rewind)` : chat.title}
        aria-current={isCurrent}
        aria-describedby={isUnread ? `unread-${chat.id}` : undefined}
        onClick={() => goToChat(chat.id)}
        onDoubleClick={() => setShown('rename')}
        onContextMenu={() => setShown('menu')}
        onKeyDown={(event) => event.key === 'F2' && setShown('rename')}
      >
        {isBranch && <GitFork size={12} aria-label="Branch" />}
        <span className="truncate spacer">{chat.title}</span>
        {chat.workspace && !isBranch && <FolderGit2 size={12} className="faint" aria-label="In a worktree" />}
        {branches > 0 && (
          <span className="chat-branches" aria-label={countOf(branches, 'branch', 'branches')}>
            <GitFork size={12} />
            {branches}
          </span>
        )}
        {isUnread && <Dot tone="accent" />}
        {chat.activity === 'waiting' && <Dot tone="warning" label="Waiting for you" />}
        {(chat.activity === 'working' || chat.activity === 'compacting') && <Spinner size={12} label="Working" />}
      </button>
      {isUnread && (
        <span id={`unread-${chat.id}`} hidden>
          Unread
        </span>
      )}
      <Menu
        trigger={actions}
        open={shown === 'menu'}
        onOpenChange={(open) => setShown((now) => (open ? 'menu' : now === 'menu' ? undefined : now))}
      >
        <MenuItem icon={Pencil} shortcut="F2" onSelect={() => setShown('rename')}>
          Rename…
        </MenuItem>
        {!isBranch && (
          <MenuItem icon={chat.pinned ? PinOff : Pin} onSelect={() => togglePinned(chat.id)}>
            {chat.pinned ? 'Unpin' : 'Pin'}
          </MenuItem>
        )}
        <MenuItem icon={Download} onSelect={() => exportChat(chat.id)}>
          Export as Markdown…
        </MenuItem>
        <MenuSeparator />
        {!isBranch && (
          <MenuItem
            icon={chat.archived ? ArchiveRestore : Archive}
            onSelect={() => (chat.archived ? markChat(chat.id, { archived: false }) : archiveChat(chat.id))}
          >
            {chat.archived ? 'Unarchive' : 'Archive'}
          </MenuItem>
        )}
        <MenuItem icon={Trash2} danger onSelect={() => setShown('delete')}>
          Delete…
        </MenuItem>
      </Menu>
      {shown === 'rename' && <RenameDialog chat={chat} onClose={close} />}
      {shown === 'delete' && <DeleteDialog chat={chat} onClose={close} />}
    </div>
  );
}
