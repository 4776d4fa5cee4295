import type { ChatMarks, ChatSummary } from '#shared/chat.ts';
import { selectChat, useChats } from './chats.ts';
import { invoke } from './ipc.ts';
import { toast, toastError } from './layout.ts';

export const markChat = (chatId: string, marks: ChatMarks): void =>
  void invoke('chat.mark', { chatId, ...marks }).catch(toastError);

/** A branch is listed under its chat, so it is pinned and archived with that. */
function listedChat(chatId: string): ChatSummary | undefined {
  const chat = useChats.getState().list?.find(({ id }) => id === chatId);
  return chat?.branchOf ? listedChat(chat.branchOf) : chat;
}

export function togglePinned(chatId: string): void {
  const chat = listedChat(chatId);
  if (chat) markChat(chat.id, { pinned: !chat.pinned, archived: false });
}

export function archiveChat(chatId: string): void {
  const chat = listedChat(chatId);
  if (!chat) return;
  const { id, pinned = false } = chat;
  markChat(id, { archived: true, pinned: false, unread: false });
  const { currentId } = useChats.getState();
  if (currentId && listedChat(currentId) === chat) selectChat();
  const action = { label: 'Undo', run: () => markChat(id, { archived: false, pinned }) };
  toast('Archived.', { action, chatId: id });
}

/** Marks a chat whose turn ends while the user looks elsewhere, until they look at it. */
export function followUnread(): void {
  const isWatched = (chatId: string) => chatId === useChats.getState().currentId && document.hasFocus();
  function markRead(): void {
    const chat = useChats.getState().list?.find(({ id, unread }) => unread && isWatched(id));
    if (chat) markChat(chat.id, { unread: false });
  }
  useChats.subscribe(({ list = [], currentId }, before) => {
    if (list === before.list && currentId === before.currentId) return;
    for (const { id } of before.list?.filter(({ activity }) => activity !== 'idle') ?? []) {
      const hasEnded = list.find((chat) => chat.id === id)?.activity === 'idle';
      if (hasEnded && !isWatched(id)) markChat(id, { unread: true });
    }
    markRead();
  });
  addEventListener('focus', markRead);
  markRead();
}
