import type { UserItem } from '#shared/chat.ts';

export function RewindDialog(_: { chatId: string; item: UserItem; intent: 'rewind' | 'edit'; onClose: () => void }) {
  return null;
}
