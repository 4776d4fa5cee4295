import { create } from 'zustand';
import { reduceChat } from '#shared/chat-reducer.ts';
import type { ChatState, ChatStatus, ChatSummary, Prompt } from '#shared/chat.ts';
import { invoke, on } from './ipc.ts';
import { leaveToasts, toast, toastError } from './layout.ts';

export type ChatSettings = Pick<ChatStatus, 'mode' | 'model'>;

interface Chats {
  /** Newest first. Absent until it has loaded. */
  list?: ChatSummary[];
  /** Absent for a new chat, which is created at its first message. */
  currentId?: string;
  /** The current chat, once its snapshot has arrived. */
  current?: ChatState;
  /** The item of the current chat that a search led to, and which of the pattern's matches in it, from 0. */
  found?: { itemId: string; pattern?: RegExp; occurrence?: number };
  /** What a new chat starts with. */
  newChat: Partial<ChatSettings>;
  /** Set if a new chat is to work in a worktree. */
  newWorktree?: { from?: string };
  /** A worktree can take a while to make. */
  isCreating?: boolean;
}

export const useChats = create<Chats>(() => ({ newChat: {} }));

export const useCurrentChatId = (): string | undefined => useChats((chats) => chats.currentId);

/** Keeps its identity while a reply streams. */
export const useChatStatus = (): ChatStatus | undefined => useChats((chats) => chats.current?.status);

export const useIsBusy = (): boolean => useChats((chats) => (chats.current?.status.activity ?? 'idle') !== 'idle');

/** Without an id, shows a new chat. */
export function selectChat(chatId?: string): void {
  if (chatId === useChats.getState().currentId) return;
  useChats.setState({ currentId: chatId, current: undefined, found: undefined });
  leaveToasts();
  if (!chatId) return;
  invoke('chat.open', { chatId }).catch((error: unknown) => {
    if (useChats.getState().currentId === chatId) selectChat();
    toastError(error);
  });
}

let creating: Promise<string> | undefined;

/** The current chat's id, creating the chat if it is new. `about` names a worktree's branch. */
export async function ensureChat(about = ''): Promise<string> {
  const { currentId, newChat, newWorktree } = useChats.getState();
  if (currentId) return currentId;
  useChats.setState({ isCreating: true });
  creating ??= invoke('chats.create', { ...newChat, worktree: newWorktree && { ...newWorktree, about } })
    .then(({ id }) => {
      if (!useChats.getState().currentId) selectChat(id);
      useChats.setState({ newChat: { ...newChat, mode: undefined } });
      if (newWorktree?.from) useChats.setState({ newWorktree: {} });
      return id;
    })
    .finally(() => {
      creating = undefined;
      useChats.setState({ isCreating: false });
    });
  return creating;
}

/** Sends to the current chat, where it is queued if a turn runs. */
export async function sendMessage(message: string | Prompt): Promise<void> {
  const prompt = typeof message === 'string' ? { text: message, images: [], attachments: [] } : message;
  await invoke('chat.send', { chatId: await ensureChat(prompt.text), prompt });
}

export function exportChat(chatId: string): void {
  invoke('chat.export', { chatId }).then(
    (path) => path && toast(`Saved \`${path}\`.`, { tone: 'success', chatId }),
    toastError,
  );
}

/** A chosen model carries over to new chats; a mode does not, so that each starts in the default one. */
export function configureChat(settings: Partial<ChatSettings>): void {
  const { currentId, newChat } = useChats.getState();
  if (!currentId) return useChats.setState({ newChat: { ...newChat, ...settings } });
  useChats.setState({ newChat: { model: settings.model ?? newChat.model } });
  invoke('chat.configure', { chatId: currentId, ...settings }).catch(toastError);
}

/** Follows the main process from now on, and resolves with the project's chats. */
export async function connectChats(): Promise<ChatSummary[]> {
  on('chats.changed', (list) => useChats.setState({ list }));
  on('chat.events', ({ chatId, events }) => {
    const { currentId, current } = useChats.getState();
    if (chatId === currentId) useChats.setState({ current: events.reduce(reduceChat, current) });
  });
  // An editor or `lathe run` may have added chats meanwhile.
  window.addEventListener(
    'focus',
    () => void invoke('chats.list').then((list) => useChats.setState({ list }), toastError),
  );
  const list = await invoke('chats.list');
  useChats.setState({ list });
  return list;
}
