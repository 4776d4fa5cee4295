import type { ComponentType } from 'react';
import type { UserItem } from '#shared/chat.ts';

export type RewindIntent = 'rewind' | 'edit';

/** Components of other features that the transcript draws. They are handed in, since features do not import each other. */
export interface TranscriptParts {
  CommandTerminal: ComponentType<{ shellId: string }>;
  RewindDialog: ComponentType<{ chatId: string; item: UserItem; intent: RewindIntent; onClose: () => void }>;
}
