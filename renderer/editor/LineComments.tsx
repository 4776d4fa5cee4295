import { X } from 'lucide-react';
import { useEffect, useMemo, useRef } from 'react';
import { type Hunk, linesOf } from '#shared/line-diff.ts';
import {
  addComment,
  type LineComment,
  removeComment,
  setCommentText,
  setTyping,
  useComments,
} from '../store/comments.ts';
import { locateComment } from '../store/feedback-text.ts';
import { IconButton } from '../ui/Button.tsx';
import { TextArea } from '../ui/TextField.tsx';
import type { DiffSession } from './diff-session.ts';
import { editor } from './monaco.ts';
import { Zone } from './Zone.tsx';

/** A comment on removed lines goes between their hunk's bar and them. Below them, it would shift their numbers. */
const BELOW_HUNK_BAR = 2;

interface CommentedFile {
  session: DiffSession;
  scope: string;
  path: string;
}

/** Starts a comment on the lines that are selected, in the side that last had the focus. */
export function commentOnSelection({ session, scope, path }: CommentedFile, side = session.activeSide): void {
  const selection = side.getSelection();
  if (!selection) return;
  const { startLineNumber: first, endLineNumber: last, endColumn } = selection;
  const end = Math.max(first, endColumn === 1 ? last - 1 : last);
  addComment({ scope, path, source: side.getValue(), lines: { start: first - 1, end } });
}

/** A hunk that only removes lines is commented on by those lines. */
export function commentOnHunk({ session, scope, path }: CommentedFile, { before, after }: Hunk): void {
  const source = session.editor.getValue();
  // The hunk of a new file takes in the empty line after its last line end.
  const end = Math.min(after.end, linesOf(source).length);
  if (end > after.start) addComment({ scope, path, source, lines: { start: after.start, end } });
  else addComment({ scope, path, source: session.oldSide.getValue(), lines: before });
}

function CommentField({ comment, label, onDone }: { comment: LineComment; label: string; onDone: () => void }) {
  const { id, text } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (useComments.getState().typingId === id) field.current?.focus({ preventScroll: true });
    return () => setTyping(id, false);
  }, [id]);
  const finish = () => {
    if (!text.trim()) removeComment(id);
    onDone();
  };
  return (
    <div className="line-comment">
      <TextArea
        ref={field}
        label={label}
        placeholder="Comment for the model"
        value={text}
        onChange={(typed) => setCommentText(id, typed)}
        onFocus={() => setTyping(id, true)}
        onBlur={() => setTyping(id, false)}
        onEnter={finish}
        onEscape={finish}
      />
      <IconButton singleClick size="small" icon={X} label="Remove comment" onClick={() => removeComment(id)} />
    </div>
  );
}

function CommentZone({ session, comment, text }: { session: DiffSession; comment: LineComment; text: string }) {
  const { source, lines } = comment;
  const { start, end, isGone } = useMemo(() => locateComment({ source, lines }, text), [source, lines, text]);
  const label = isGone ? `Comment on former line ${lines.start + 1}` : `Comment on line ${start + 1}`;
  return (
    <Zone host={session.editor} afterLine={end} order={start === end ? BELOW_HUNK_BAR : 0}>
      <CommentField comment={comment} label={label} onDone={() => session.editor.focus()} />
    </Zone>
  );
}

/** The comments on one file, each below its lines in `text`. A click on a line's number, on either side, starts one. */
export function LineComments({ session, scope, path, text }: CommentedFile & { text: string }) {
  const isHere = (comment: LineComment) => comment.scope === scope && comment.path === path;
  const comments = useComments(({ all }) => all).filter(isHere);

  useEffect(() => {
    const listeners = [session.oldSide, session.editor].map((side) =>
      side.onMouseUp(({ target }) => {
        if (target.type === editor.MouseTargetType.GUTTER_LINE_NUMBERS)
          commentOnSelection({ session, scope, path }, side);
      }),
    );
    return () => listeners.forEach((listener) => listener.dispose());
  }, [session, scope, path]);

  return comments.map((comment) => <CommentZone key={comment.id} session={session} comment={comment} text={text} />);
}
