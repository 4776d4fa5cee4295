import { shallow } from 'zustand/shallow';
import type { View } from '#shared/api/window.ts';
import type { ChatSummary, Prompt } from '#shared/chat.ts';
import { selectChat, useChats } from './chats.ts';
import { EMPTY_PROMPT, useDrafts } from './drafts.ts';
import { invoke } from './ipc.ts';
import { toastError, useLayout } from './layout.ts';

const DRAFT_DELAY_MS = 250;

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

/** Restores the drafts, and saves each part of one soon after it changes. */
export function keepDrafts(restored: Record<string, Prompt>): void {
  useDrafts.setState(restored);
  let saved = useDrafts.getState();
  let timer: number | undefined;
  function save(): void {
    timer = undefined;
    for (const [key, draft] of Object.entries(useDrafts.getState())) {
      const before = saved[key] ?? EMPTY_PROMPT;
      const changed = Object.entries(draft).filter(([part, value]) => value !== before[part as keyof Prompt]);
      if (changed.length > 0) invoke('drafts.save', { key, ...Object.fromEntries(changed) }).catch(toastError);
    }
    saved = useDrafts.getState();
  }
  useDrafts.subscribe(() => (timer ??= setTimeout(save, DRAFT_DELAY_MS)));
  addEventListener('beforeunload', save);
}
