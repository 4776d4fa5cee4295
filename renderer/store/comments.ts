import { create } from 'zustand';
import type { SavedComment } from '#shared/unsent.ts';
import { useChats } from './chats.ts';
import type { AnchoredComment } from './feedback-text.ts';

/** A remark on some lines of a diff, which the user has yet to send. */
export type LineComment = SavedComment & AnchoredComment & { chatId: string };

interface Comments {
  all: LineComment[];
  /** The comment that has the focus, or is about to get it. */
  typingId?: string;
}

export const useComments = create<Comments>(() => ({ all: [] }));

const update = (change: (all: LineComment[]) => LineComment[]) =>
  useComments.setState(({ all }) => ({ all: change(all) }));

export function addComment(comment: Pick<LineComment, 'scope' | 'path' | 'source' | 'lines'>): void {
  const added = { ...comment, id: crypto.randomUUID(), chatId: useChats.getState().currentId ?? '', text: '' };
  useComments.setState(({ all }) => ({ all: [...all, added], typingId: added.id }));
}

export const setCommentText = (id: string, text: string): void =>
  update((all) => all.map((comment) => (comment.id === id ? { ...comment, text } : comment)));

export function setTyping(id: string, isTyping: boolean): void {
  if (isTyping || useComments.getState().typingId === id) useComments.setState({ typingId: isTyping ? id : undefined });
}

export const removeComment = (id: string): void => update((all) => all.filter((comment) => comment.id !== id));

export const clearComments = (scope: string): void => update((all) => all.filter((comment) => comment.scope !== scope));

/** For comments that were cleared, and are wanted after all. */
export const restoreComments = (comments: LineComment[]): void => update((all) => [...comments, ...all]);

/** Leaves out the comments that are still empty. */
export const commentsIn = (scope: string, { all } = useComments.getState()): LineComment[] =>
  all.filter((comment) => comment.scope === scope && comment.text.trim());

export const useCommentCount = (scope: string): number => useComments((state) => commentsIn(scope, state).length);

/** A view that would replace its diff waits for this to end, or the rest of the comment would go nowhere. */
export const useIsCommenting = (): boolean => useComments(({ typingId }) => typingId !== undefined);
