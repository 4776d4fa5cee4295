import { type BrowserWindow, Notification } from 'electron';
import type { Activity, ChatSummary } from '#shared/chat.ts';
import type { TurnOutcome } from '#shared/run-events.ts';
import { logFailure } from '../../base/log.ts';

const ENDINGS: Partial<Record<TurnOutcome, string>> = { done: 'Lathe has finished.', failed: 'The turn failed.' };

interface ChatAccess {
  show(chatId: string): void;
  outcomeOf(chatId: string): Promise<TurnOutcome | undefined>;
}

/** Returns a listener for the chat list, which tells the user when a chat in a background window waits or finishes. */
export function chatNotifier(window: BrowserWindow, access: ChatAccess) {
  let busy = new Map<string, Activity>();
  const shown = new Map<string, Notification>();

  function withdraw(chatId: string): void {
    shown.get(chatId)?.close();
    shown.delete(chatId);
  }

  function notify({ id, title }: ChatSummary, body: string): void {
    if (window.isDestroyed() || window.isFocused()) return;
    window.flashFrame(true);
    if (!Notification.isSupported()) return;
    // The chat's title goes in the heading, as some desktops read markup in the body.
    const notification = new Notification({ title, body });
    notification.on('click', () => window.isDestroyed() || access.show(id)).show();
    shown.set(id, notification);
  }

  async function notifyOfEnd(chat: ChatSummary): Promise<void> {
    const outcome = await access.outcomeOf(chat.id);
    const body = outcome && ENDINGS[outcome];
    if (body) notify(chat, body);
  }

  window.on('focus', () => {
    window.flashFrame(false);
    for (const chatId of shown.keys()) withdraw(chatId);
  });

  return (chats: ChatSummary[]): void => {
    for (const chat of chats) {
      const before = busy.get(chat.id) ?? 'idle';
      if (chat.activity === before) continue;
      withdraw(chat.id);
      if (chat.activity === 'waiting') notify(chat, 'Lathe is waiting for you.');
      if (chat.activity === 'idle' && before !== 'waiting') notifyOfEnd(chat).catch(logFailure('Notifying of a turn'));
    }
    busy = new Map(chats.filter(({ activity }) => activity !== 'idle').map(({ id, activity }) => [id, activity]));
  };
}
