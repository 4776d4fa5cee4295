// What the user has filled in. What was meant for the model is saved, and goes to the composer if its question ends first.
import { create } from 'zustand';
import { entriesOf, type Entry } from '#shared/form-entries.ts';
import type { Form, FormReply } from '#shared/form.ts';
import type { FilledForm } from '#shared/unsent.ts';
import { useChats } from './chats.ts';
import { addToDraft, EMPTY_PROMPT } from './drafts.ts';
import { invoke } from './ipc.ts';
import { toast } from './layout.ts';

export const useForms = create<{ byId: Record<string, FilledForm & { chatId: string }> }>(() => ({ byId: {} }));

/** A form leaves the chat's status before its reply's request has returned. */
const beingSent = new Set<string>();

export const useEntries = (form: Form): Entry[] =>
  useForms(({ byId }) => byId[form.id]?.entries) ?? entriesOf(form.fields);

export function setEntries(chatId: string, { id: formId, server, fields }: Form, entries: Entry[]): void {
  const questions = server ? undefined : fields.map(({ title }) => title);
  useForms.setState(({ byId }) => ({ byId: { ...byId, [formId]: { chatId, formId, questions, entries } } }));
}

const forget = (formId: string) => useForms.setState(({ byId: { [formId]: _, ...others } }) => ({ byId: others }));

/** False if the form had ended, or has been answered already. */
export async function sendReply(chatId: string, formId: string, reply: FormReply): Promise<boolean> {
  if (beingSent.has(formId)) return false;
  beingSent.add(formId);
  try {
    const wasTaken = await invoke('chat.reply', { chatId, formId, reply });
    if (wasTaken && reply.action === 'accept') forget(formId);
    return wasTaken;
  } finally {
    beingSent.delete(formId);
    rescueEntries();
  }
}

export function rescueEntries(): void {
  const { currentId, current } = useChats.getState();
  if (!current) return;
  for (const { chatId, formId, questions = [], entries } of Object.values(useForms.getState().byId)) {
    if (chatId !== currentId || beingSent.has(formId) || current.status.forms.some(({ id }) => id === formId)) continue;
    forget(formId);
    const typed = questions.flatMap((question, index) => {
      const { chosen = [], text = '' } = entries[index] ?? {};
      return text.trim() ? `${question}\n${[...chosen, text.trim()].join(', ')}` : [];
    });
    if (typed.length === 0) continue;
    addToDraft(chatId, { ...EMPTY_PROMPT, text: typed.join('\n\n') });
    toast('The question ended unanswered. What you had typed is in the message box.', { tone: 'accent', chatId });
  }
}
