// The user's edits of a plan and comments on it. They go to the model with the answer or, failing that, to the composer.
import { create } from 'zustand';
import type { RequestInput } from '#shared/api/map.ts';
import { openPlan, type Plan } from '#shared/plan.ts';
import type { PlanNotes } from '#shared/unsent.ts';
import { useChats } from './chats.ts';
import { addToDraft, EMPTY_PROMPT } from './drafts.ts';
import { planFeedback } from './feedback-text.ts';
import { invoke } from './ipc.ts';
import { toast } from './layout.ts';

interface Plans {
  byChat: Record<string, PlanNotes>;
  /** The plan that is shown as text to edit. */
  editingId?: string;
  /** The plan whose answer is on its way. */
  answeringId?: string;
}

export const PLAN_TEXT_ID = 'plan-text';

export const usePlans = create<Plans>(() => ({ byChat: {} }));

export function useOpenPlan(): Plan | undefined {
  const id = useChats(({ current }) => (current?.status.activity === 'idle' ? openPlan(current.items)?.id : undefined));
  const text = useChats(({ current }) => current && openPlan(current.items)?.text);
  return id && text ? { id, text } : undefined;
}

export function usePlanNotes(chatId: string, planId: string): PlanNotes {
  const notes = usePlans(({ byChat }) => byChat[chatId]);
  return notes?.planId === planId ? notes : { planId, comments: [] };
}

export const setPlanNotes = (chatId: string, notes: PlanNotes): void =>
  usePlans.setState(({ byChat }) => ({ byChat: { ...byChat, [chatId]: notes } }));

const forget = (chatId: string) =>
  usePlans.setState(({ byChat: { [chatId]: _, ...others } }) => ({ byChat: others, editingId: undefined }));

async function answer(chatId: string, notes: PlanNotes, send: (feedback: string) => Promise<void>): Promise<void> {
  if (usePlans.getState().answeringId === notes.planId) return;
  usePlans.setState({ answeringId: notes.planId });
  try {
    await send(planFeedback(notes));
    forget(chatId);
  } finally {
    usePlans.setState({ answeringId: undefined });
    rescuePlanNotes();
  }
}

type Start = Pick<RequestInput<'chat.approvePlan'>, 'mode' | 'inWorktree'>;

export const approvePlan = (chatId: string, notes: PlanNotes, start: Start): Promise<void> =>
  answer(chatId, notes, (feedback) => invoke('chat.approvePlan', { chatId, planId: notes.planId, feedback, ...start }));

export const sendPlanBack = (chatId: string, notes: PlanNotes): Promise<void> =>
  answer(chatId, notes, (feedback) =>
    invoke('chat.send', { chatId, mode: 'plan', prompt: { ...EMPTY_PROMPT, text: `Revise the plan.\n\n${feedback}` } }),
  );

/** A plan also ends with any other message, or with a rewind. */
export function rescuePlanNotes(): void {
  const { currentId, current } = useChats.getState();
  const { byChat, answeringId } = usePlans.getState();
  const notes = currentId && byChat[currentId];
  if (!notes || !current || [answeringId, openPlan(current.items)?.id].includes(notes.planId)) return;
  forget(currentId);
  const text = planFeedback(notes);
  if (!text) return;
  addToDraft(currentId, { ...EMPTY_PROMPT, text });
  toast('Your edits and comments on the plan were not sent. They are in the message box.', {
    tone: 'accent',
    chatId: currentId,
  });
}
