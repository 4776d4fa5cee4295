// The user's comments and edits, put in words for the model.
import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import { alignLines, type LineRange } from '#shared/line-diff.ts';
import { fenced } from '#shared/markdown.ts';
import { ellipsize } from '#shared/text.ts';
import type { PlanNotes, SavedComment, UnsentAnswer } from '#shared/unsent.ts';

const MAX_QUOTE_LENGTH = 600;

export type AnchoredComment = Pick<SavedComment, 'path' | 'lines' | 'text'> & {
  /** The whole text that `lines` count in: either side of a diff, as it was when the comment was made. */
  source: string;
};

export interface CommentPosition extends LineRange {
  /** The lines have been removed or changed. The range is then what stands in their place, and may be empty. */
  isGone: boolean;
}

/** Where a comment's lines are in another version of its file. */
export function locateComment({ source, lines }: Pick<AnchoredComment, 'source' | 'lines'>, text: string) {
  const current = text.split('\n');
  const positions = alignLines(current, source.split('\n'));
  const own = positions.slice(lines.start, lines.end);
  const first = own[0] ?? -1;
  if (first >= 0 && own.every((position, index) => position === first + index)) {
    return { start: first, end: first + own.length, isGone: false } satisfies CommentPosition;
  }
  const isKept = (position: number) => position >= 0;
  const start = (positions.slice(0, lines.start).findLast(isKept) ?? -1) + 1;
  const end = positions.slice(lines.end).find(isKept) ?? current.length;
  return { start, end, isGone: true } satisfies CommentPosition;
}

/** `textOf` gives a file's present text, in which the lines are then counted. Empty if there are no comments. */
export function commentsText(comments: AnchoredComment[], textOf: (path: string) => string | undefined): string {
  const paragraphs = comments
    .map((comment) => ({ ...comment, ...locateComment(comment, textOf(comment.path) ?? comment.source) }))
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.start - b.start)
    .map(({ path, source, lines, text, start, end, isGone }) => {
      const range = end > start + 1 ? `${start + 1}-${end}` : start + 1;
      const remark = isGone ? ' (the quoted text stood here before it was removed or changed)' : '';
      const quote = ellipsize(source.split('\n').slice(lines.start, lines.end).join('\n'), MAX_QUOTE_LENGTH);
      return `${path}:${range}${remark}\n${quote.replace(/^/gm, '> ')}\n${text.trim()}`;
    });
  return paragraphs.length > 0 ? ['My comments on the changes:', ...paragraphs].join('\n\n') : '';
}

/** Empty if the user has neither edited the plan nor commented on it. */
export function planFeedback({ edited, comments }: PlanNotes): string {
  const remarks = comments
    .filter(({ text }) => text.trim())
    .toSorted((a, b) => a.passage - b.passage)
    .map(({ quote, text }) => `${ellipsize(quote, MAX_QUOTE_LENGTH).replace(/^/gm, '> ')}\n${text.trim()}`);
  return [
    ...(edited?.trim() ? ['I edited it. This replaces your version:', fenced(edited.trim(), 'markdown')] : []),
    ...(remarks.length > 0 ? ['My comments on it:', ...remarks] : []),
  ].join('\n\n');
}

/** What the user made of the proposed files, for when those are not written. Empty if they changed nothing. */
export function editsText({ choices, proposals }: Pick<UnsentAnswer, 'choices' | 'proposals'>): string {
  const paragraphs = choices.flatMap(({ path, keep, text }) => {
    if (!keep) return `I left out ${path}.`;
    const proposed = proposals.find((proposal) => proposal.path === path)?.text;
    if (text === undefined || proposed === undefined) return [];
    const options = { context: 2, headerOptions: FILE_HEADERS_ONLY, timeout: 2000 };
    const patch = createPatch(path, proposed, text, undefined, undefined, options);
    const fence = '`'.repeat(
      (text + proposed).match(/`{3,}/g)?.reduce((most, run) => Math.max(most, run.length + 1), 0) ?? 3,
    );
    return patch ? `${fence}diff\n${patch}${fence}` : `My version of ${path}:\n${fence}\n${text}\n${fence}`;
  });
  return paragraphs.length > 0
    ? ['My own edits to your proposal, which are not written yet:', ...paragraphs].join('\n\n')
    : '';
}
