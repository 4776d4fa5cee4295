import { isForText, isOverlayOpen } from '../ui/focus.ts';
import { useChats } from './chats.ts';
import { COMPOSER_ID } from './drafts.ts';

/** A second Esc this soon after one that closed something was meant for the same thing. */
const DOUBLE_PRESS_MS = 500;

/** Dialogs, menus, searches, editors, terminals and fields have their own use for Esc. */
const isTaken = (target: Element) =>
  isOverlayOpen() ||
  document.querySelector('.chat-pane[inert]') !== null ||
  target.closest('search, [role=search]') !== null ||
  (isForText(target) && target.id !== COMPOSER_ID);

/** Has Esc stop the turn of the chat on screen. */
export function listenForStop(stop: () => void): void {
  let takenAt = -Infinity;
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.isComposing || isTaken(event.target as Element)) takenAt = event.timeStamp;
    const activity = useChats.getState().current?.status.activity ?? 'idle';
    if (activity !== 'idle' && event.timeStamp - takenAt > DOUBLE_PRESS_MS) stop();
  }
  // It must look before the key has closed anything.
  addEventListener('keydown', onKeyDown, { capture: true });
}
