import { create } from 'zustand';
import type { Prompt } from '#shared/chat.ts';
import { focusSoon } from '../ui/focus.ts';
import { useChats } from './chats.ts';

export const EMPTY_PROMPT: Prompt = { text: '', images: [], attachments: [] };

export const draftKey = (chatId?: string): string => chatId ?? 'new';

/** What the user has typed and not yet sent, by `draftKey`. */
export const useDrafts = create<Record<string, Prompt>>(() => ({}));

export const draftOf = (key: string): Prompt => useDrafts.getState()[key] ?? EMPTY_PROMPT;

export const changeDraft = (key: string, change: Partial<Prompt>): void =>
  useDrafts.setState({ [key]: { ...draftOf(key), ...change } });

export const COMPOSER_ID = 'composer-text';

export const focusComposer = (): void => focusSoon(`#${COMPOSER_ID}`);

export const currentDraftKey = (): string => draftKey(useChats.getState().currentId);

/** Empties a draft, and returns what it held. */
export function takeDraft(key: string): Prompt {
  const draft = draftOf(key);
  changeDraft(key, EMPTY_PROMPT);
  return draft;
}

export function addToDraft(key: string, added: Prompt): void {
  const { text, images, attachments } = draftOf(key);
  changeDraft(key, {
    text: [text, added.text].filter(Boolean).join('\n\n'),
    images: [...images, ...added.images],
    attachments: [...attachments, ...added.attachments],
  });
}

/** Adds to the current chat's draft, after whatever is there already. */
export function putInComposer(message: string | Prompt): void {
  addToDraft(currentDraftKey(), typeof message === 'string' ? { ...EMPTY_PROMPT, text: message } : message);
  focusComposer();
}
