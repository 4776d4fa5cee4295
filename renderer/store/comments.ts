import { create } from 'zustand';
import { ellipsize } from '#shared/text.ts';
import { keepAcrossReloads } from './across-reloads.ts';

const MAX_QUOTE_LENGTH = 600;

/** A remark on some lines of a diff, which the user has yet to send. */
export interface LineComment {
  id: string;
  /** Which diffs it belongs to, such as one review's. */
  scope: string;
  path: string;
  line: number;
  lineCount: number;
  quote: string;
  text: string;
}

export const useComments = create<{ all: LineComment[] }>(() => ({ all: [] }));
keepAcrossReloads(useComments, 'comments', (state) => state);

const update = (change: (all: LineComment[]) => LineComment[]) =>
  useComments.setState(({ all }) => ({ all: change(all) }));

export const addComment = (comment: Omit<LineComment, 'id' | 'text'>): void =>
  update((all) => [...all, { ...comment, id: crypto.randomUUID(), text: '' }]);

export const changeComment = (id: string, change: Partial<LineComment>): void =>
  update((all) => all.map((comment) => (comment.id === id ? { ...comment, ...change } : comment)));

export const removeComment = (id: string): void => update((all) => all.filter((comment) => comment.id !== id));

export const clearComments = (scope: string): void => update((all) => all.filter((comment) => comment.scope !== scope));

const writtenIn = (all: LineComment[], scope: string) =>
  all.filter((comment) => comment.scope === scope && comment.text.trim());

export const useCommentCount = (scope: string): number => useComments(({ all }) => writtenIn(all, scope).length);

function describe({ path, line, lineCount, quote, text }: LineComment): string {
  const place = lineCount > 1 ? `${path}:${line}-${line + lineCount - 1}` : `${path}:${line}`;
  return `${place}\n${ellipsize(quote, MAX_QUOTE_LENGTH).replace(/^/gm, '> ')}\n${text.trim()}`;
}

/** The scope's comments as one message, with their places. Empty if there are none. */
export function commentsMessage(scope: string): string {
  const comments = writtenIn(useComments.getState().all, scope).toSorted(
    (a, b) => a.path.localeCompare(b.path) || a.line - b.line,
  );
  return comments.length > 0 ? ['My comments on the changes:', ...comments.map(describe)].join('\n\n') : '';
}
