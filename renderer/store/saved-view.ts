import { shallow } from 'zustand/shallow';
import type { View } from '#shared/api/window.ts';
import type { ChatSummary } from '#shared/chat.ts';
import { selectChat, useChats } from './chats.ts';
import { invoke } from './ipc.ts';
import { toastError, useLayout } from './layout.ts';

/** Restores the open chat and the panes, and saves them from now on. */
export function keepView(restored: View | undefined, chats: ChatSummary[]): void {
  let saved = restored;
  if (restored) {
    const { chatId, sidebarOpen, ...widths } = restored;
    useLayout.setState(({ narrow }) => ({ ...widths, sidebarOpen: sidebarOpen && !narrow }));
    if (chats.some((chat) => chat.id === chatId)) selectChat(chatId);
  }
  function save(): void {
    const { narrow, sidebarOpen, sidebarWidth, panelWidth } = useLayout.getState();
    const chatId = useChats.getState().currentId;
    const view = { chatId, sidebarOpen: narrow ? (saved?.sidebarOpen ?? true) : sidebarOpen, sidebarWidth, panelWidth };
    if (shallow(view, saved)) return;
    saved = view;
    invoke('app.saveView', view).catch(toastError);
  }
  useLayout.subscribe(save);
  useChats.subscribe(save);
}
