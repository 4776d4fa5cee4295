// Sends what is selected in a file, a diff or a terminal to the composer.
import type { Prompt } from '#shared/chat.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { countOf } from '#shared/text.ts';
import { currentDraftKey, draftOf, EMPTY_PROMPT, focusComposer, putInComposer } from './drafts.ts';
import { revealChat, toast, toastError } from './layout.ts';

export type Excerpt = Prompt['attachments'][number];

interface Source {
  element: Element;
  /** The selection, or else what the cursor is at. */
  excerpt: () => Excerpt | undefined;
  hasSelection: () => boolean;
}

let latest: Source | undefined;

/** Called when an editor or a terminal gets the focus. It stays the source while the palette has that. */
export const offerSelection = (source: Source): void => void (latest = source);

function selected(): Excerpt | undefined {
  const source = latest?.element.isConnected ? latest : undefined;
  if (source?.element.contains(document.activeElement) && source.hasSelection()) return source.excerpt();
  // Such as the output of a command that has ended.
  const text = document.activeElement?.matches('textarea, input') ? '' : getSelection()?.toString();
  return text?.trim() ? { name: 'Selected text', text } : source?.excerpt();
}

export function sendSelection(): void {
  const excerpt = selected();
  if (!excerpt?.text.trim()) return toast('Select some lines in a file, a diff or a terminal first.');
  const { images, attachments } = draftOf(currentDraftKey());
  if (excerpt.text.length > PROMPT_LIMITS.characters)
    return toastError(`A selection can hold ${countOf(PROMPT_LIMITS.characters, 'character')} at most.`);
  if (images.length + attachments.length >= PROMPT_LIMITS.attachments)
    return toastError(`A message can carry ${PROMPT_LIMITS.attachments} images and files at most.`);
  revealChat();
  if (attachments.some(({ name, text }) => name === excerpt.name && text === excerpt.text)) focusComposer();
  else putInComposer({ ...EMPTY_PROMPT, attachments: [excerpt] });
}
