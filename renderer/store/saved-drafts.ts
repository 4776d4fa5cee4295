// Keeps all that the user has typed and not yet sent in the store, so that it outlasts a crash and quitting.
import { shallow } from 'zustand/shallow';
import type { Draft } from '#shared/unsent.ts';
import { rescueUnanswered } from './answers.ts';
import { useChats } from './chats.ts';
import { commentsIn, useComments } from './comments.ts';
import { EMPTY_PROMPT, useDrafts } from './drafts.ts';
import { rescueEntries, useForms } from './forms.ts';
import { invoke } from './ipc.ts';
import { toastError } from './layout.ts';
import { rescuePlanNotes, setPlanNotes, usePlans } from './plans.ts';
import { type ReviewState, UNTOUCHED, useReviews } from './review-choices.ts';

const SAVE_DELAY_MS = 250;

const EMPTY_DRAFT: Required<Draft> = {
  ...EMPTY_PROMPT,
  comments: [],
  commentSources: [],
  answers: [],
  plans: [],
  forms: [],
};

const isTouched = ({ approvalId, note, selected, choices }: ReviewState) =>
  Boolean(note || selected || choices.length > 0 || commentsIn(approvalId).length > 0);

/** By `draftKey`. The lists hold the stores' own objects, so an unchanged list is told by their identity. */
function currentDrafts() {
  const prompts = useDrafts.getState();
  const comments = useComments.getState().all.filter(({ text }) => text.trim());
  const answers = Object.values(useReviews.getState().byApproval).filter(isTouched);
  const plans = usePlans.getState().byChat;
  const forms = Object.values(useForms.getState().byId).filter(({ questions }) => questions);
  const keys = [
    ...Object.keys({ ...prompts, ...plans }),
    ...[...comments, ...answers, ...forms].map(({ chatId }) => chatId),
  ];
  const entries = keys.map((key) => {
    const own = comments.filter(({ chatId }) => chatId === key);
    const draft = {
      ...(prompts[key] ?? EMPTY_PROMPT),
      comments: own,
      commentSources: own.map(({ source }) => source),
      answers: answers.filter(({ chatId }) => chatId === key),
      plans: plans[key] ? [plans[key]] : [],
      forms: forms.filter(({ chatId }) => chatId === key),
    };
    return [key, draft] as const;
  });
  return new Map<string, Required<Draft>>(entries);
}

function restore(chatId: string, draft: Draft): void {
  const { comments = [], commentSources = [], answers = [], plans = [], forms = [], ...prompt } = draft;
  for (const notes of plans) setPlanNotes(chatId, notes);
  for (const form of forms)
    useForms.setState(({ byId }) => ({ byId: { ...byId, [form.formId]: { ...form, chatId } } }));
  useDrafts.setState({ [chatId]: prompt });
  const restored = comments.map((comment, index) => ({ ...comment, chatId, source: commentSources[index] ?? '' }));
  useComments.setState(({ all }) => ({ all: [...all, ...restored] }));
  const reviews = answers.map((answer) => [answer.approvalId, { ...UNTOUCHED, ...answer, chatId }] as const);
  useReviews.setState(({ byApproval }) => ({ byApproval: { ...byApproval, ...Object.fromEntries(reviews) } }));
}

/** Restores the drafts, and saves each part of one soon after it changes. */
export function keepDrafts(restored: Record<string, Draft>): void {
  for (const [key, draft] of Object.entries(restored)) restore(key, draft);
  let saved = currentDrafts();
  let timer: number | undefined;
  function save(): void {
    timer = undefined;
    const drafts = currentDrafts();
    for (const key of new Set([...saved.keys(), ...drafts.keys()])) {
      const before = saved.get(key) ?? EMPTY_DRAFT;
      const changed = Object.entries(drafts.get(key) ?? EMPTY_DRAFT).filter(
        ([part, value]) => !shallow<unknown>(value, before[part as keyof Draft]),
      );
      if (changed.length === 0) continue;
      const parts: Partial<Draft> = Object.fromEntries(changed);
      parts.comments &&= parts.comments.map(({ id, scope, path, lines, text }) => ({ id, scope, path, lines, text }));
      invoke('drafts.save', { key, ...parts }).catch(toastError);
    }
    saved = drafts;
  }
  for (const store of [useDrafts, useComments, useReviews, usePlans, useForms])
    store.subscribe(() => (timer ??= setTimeout(save, SAVE_DELAY_MS)));
  addEventListener('beforeunload', save);
  useChats.subscribe((now, before) => {
    if (now.current?.status === before.current?.status) return;
    rescueUnanswered();
    rescuePlanNotes();
    rescueEntries();
  });
}
