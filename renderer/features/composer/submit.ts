import { ensureChat, useChats } from '#renderer/store/chats.ts';
import { runCommand } from '#renderer/store/commands.ts';
import { addToDraft, changeDraft, currentDraftKey, draftKey, draftOf, takeDraft } from '#renderer/store/drafts.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { isToastShown, toast, toastError, useLayout } from '#renderer/store/layout.ts';
import type { Prompt } from '#shared/chat.ts';
import type { Command } from '#shared/commands.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { countOf, messageOf } from '#shared/text.ts';

export const SLASH_COMMANDS = new Map<string, { command: Command; detail: string }>([
  ['/new', { command: 'new-chat', detail: 'Start a new chat' }],
  ['/compact', { command: 'compact', detail: 'Summarise the chat so far, to free context' }],
  ['/init', { command: 'init', detail: 'Draft an AGENTS.md for this project' }],
  ['/changes', { command: 'show-changes', detail: 'Show what this chat changed' }],
  ['/export', { command: 'export-chat', detail: 'Save this chat as Markdown' }],
  ['/settings', { command: 'settings', detail: 'Open Settings' }],
]);

export const isSendable = ({ text, images, attachments }: Prompt): boolean =>
  /\S/.test(text) || images.length + attachments.length > 0;

/** A message that cannot be sent returns to the box. */
export async function submitDraft(): Promise<void> {
  let key = currentDraftKey();
  const { text } = draftOf(key);
  const slash = SLASH_COMMANDS.get(text.trim());
  if (slash) {
    changeDraft(key, { text: '' });
    return runCommand(slash.command);
  }
  if (!isSendable(draftOf(key))) return;
  if (text.length > PROMPT_LIMITS.characters) {
    return toastError(`A message can hold ${countOf(PROMPT_LIMITS.characters, 'character')} at most.`);
  }
  const prompt = takeDraft(key);
  // The toasts above the composer have been seen by now.
  useLayout.setState(({ toasts }) => ({ toasts: toasts.filter((each) => !isToastShown(each, key)) }));
  try {
    const chatId = await ensureChat(prompt.text);
    // Text typed while the chat was being created moves to the draft of that chat.
    if (key !== chatId && useChats.getState().currentId === chatId) addToDraft(chatId, takeDraft(key));
    key = chatId;
    await invoke('chat.send', { chatId, prompt });
  } catch (error) {
    addToDraft(key, prompt);
    toast(messageOf(error), { tone: 'danger', chatId: key === draftKey() ? undefined : key });
  }
}
