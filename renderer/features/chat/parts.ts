import type { ComponentType } from 'react';
import type { UserItem } from '#shared/chat.ts';

export type RewindIntent = 'rewind' | 'edit';

/** What other features draw inside the transcript. */
export interface TranscriptParts {
  CommandTerminal: ComponentType<{ shellId: string }>;
  RewindDialog: ComponentType<{ chatId: string; item: UserItem; intent: RewindIntent; onClose: () => void }>;
}
