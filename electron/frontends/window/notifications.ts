import { type BrowserWindow, Notification } from 'electron';
import type { ChatSummary } from '#shared/chat.ts';

/** Returns a listener for the chat list, which tells the user when a chat in a background window starts to wait. */
export function approvalNotifier(window: BrowserWindow, showChat: (chatId: string) => void) {
  const waiting = new Map<string, Notification | undefined>();

  function notify(chat: ChatSummary): Notification | undefined {
    if (window.isFocused()) return undefined;
    window.flashFrame(true);
    if (!Notification.isSupported()) return undefined;
    // The chat's title goes in the heading, as some desktops read markup in the body.
    const notification = new Notification({ title: chat.title, body: 'Lathe is waiting for your approval.' });
    notification.on('click', () => window.isDestroyed() || showChat(chat.id)).show();
    return notification;
  }

  window.on('focus', () => window.flashFrame(false));

  return (chats: ChatSummary[]): void => {
    const now = chats.filter((chat) => chat.activity === 'waiting');
    for (const [chatId, notification] of waiting) {
      if (now.some((chat) => chat.id === chatId)) continue;
      notification?.close();
      waiting.delete(chatId);
    }
    for (const chat of now) if (!waiting.has(chat.id)) waiting.set(chat.id, notify(chat));
  };
}
