import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { addComment, changeComment, type LineComment, removeComment, useComments } from '../store/comments.ts';
import { IconButton } from '../ui/Button.tsx';
import { TextArea } from '../ui/TextField.tsx';
import type { DiffSession } from './diff-session.ts';
import { editor, Range } from './monaco.ts';
import { Zone } from './Zone.tsx';

interface CommentedFile {
  session: DiffSession;
  scope: string;
  path: string;
}

/** Starts a comment on these lines, or else on the selected ones. */
export function startComment({ session, scope, path }: CommentedFile, first?: number, last = first): void {
  const selection = session.editor.getSelection();
  const line = Math.min(first ?? selection?.startLineNumber ?? 1, session.model.getLineCount());
  const endsOnLineStart = selection?.endColumn === 1;
  const end = Math.max(line, last ?? (selection?.endLineNumber ?? 1) - Number(endsOnLineStart));
  const quote = session.model.getValueInRange(new Range(line, 1, end, Number.MAX_SAFE_INTEGER));
  addComment({ scope, path, line, lineCount: end - line + 1, quote });
}

function CommentField({ comment, onDone }: { comment: LineComment; onDone: () => void }) {
  const { id, line, text } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  const isNew = useRef(text === '');
  useEffect(() => {
    if (isNew.current) field.current?.focus({ preventScroll: true });
  }, []);
  const finish = () => {
    if (!text.trim()) removeComment(id);
    onDone();
  };
  return (
    <div className="line-comment">
      <TextArea
        ref={field}
        label={`Comment on line ${line}`}
        placeholder="Comment for the model"
        value={text}
        onChange={(typed) => changeComment(id, { text: typed })}
        onEnter={finish}
        onEscape={finish}
      />
      <IconButton size="small" icon={X} label="Remove comment" onClick={() => removeComment(id)} />
    </div>
  );
}

/** The comments on one file, each below its lines. A click on a line's number starts one. */
export function LineComments({ session, scope, path }: CommentedFile) {
  const isHere = (comment: LineComment) => comment.scope === scope && comment.path === path;
  const comments = useComments(({ all }) => all).filter(isHere);

  useEffect(() => {
    const clicks = session.editor.onMouseUp(({ target }) => {
      if (target.type === editor.MouseTargetType.GUTTER_LINE_NUMBERS) startComment({ session, scope, path });
    });
    // A comment stays with its lines when others come or go above them.
    const edits = session.model.onDidChangeContent(({ changes }) => {
      for (const comment of useComments.getState().all) {
        if (comment.scope !== scope || comment.path !== path) continue;
        const shift = changes
          .filter(({ range }) => range.endLineNumber < comment.line)
          .reduce(
            (sum, { range, text }) => sum + text.split('\n').length - 1 - range.endLineNumber + range.startLineNumber,
            0,
          );
        if (shift !== 0) changeComment(comment.id, { line: comment.line + shift });
      }
    });
    return () => [clicks, edits].forEach((listener) => listener.dispose());
  }, [session, scope, path]);

  return comments.map((comment) => (
    <Zone key={comment.id} host={session.editor} afterLine={comment.line + comment.lineCount - 1} order={0}>
      <CommentField comment={comment} onDone={() => session.editor.focus()} />
    </Zone>
  ));
}
