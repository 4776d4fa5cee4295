import { ChevronDown, ChevronUp, Columns2, MessageSquarePlus, RotateCcw, Rows2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react';
import { droppedHunks, replaceLines } from '#shared/hunks.ts';
import type { Hunk } from '#shared/line-diff.ts';
import { IconButton } from '../ui/Button.tsx';
import type { DiffViewProps } from './diff-props.ts';
import { FileBar } from './FileBar.tsx';
import { HunkBars } from './HunkBars.tsx';
import { commentOnHunk, commentOnSelection, LineComments } from './LineComments.tsx';
import { useDiffSession } from './use-diff-session.ts';

const LAYOUT_KEY = 'diff-side-by-side';

export function TextDiff(props: DiffViewProps & { before: string; after: string }) {
  const { path, before, after, edited, onEdit, hunkAction, diagnostics, commentScope: scope, focus } = props;
  const container = useRef<HTMLDivElement>(null);
  const { session, compared } = useDiffSession(container, props);
  const [isSideBySide, setSideBySide] = useState(localStorage.getItem(LAYOUT_KEY) === 'true');

  useEffect(() => session?.setSideBySide(isSideBySide), [session, isSideBySide]);
  useEffect(() => session?.mark(diagnostics ?? []), [session, diagnostics]);
  const isCompared = compared !== undefined;
  useEffect(() => {
    if (focus && isCompared) session?.reveal(focus.line);
  }, [session, isCompared, focus]);

  const dropped = useMemo(
    () =>
      compared && compared.text !== after
        ? droppedHunks(
            compared.text,
            after,
            compared.hunks.map((hunk) => hunk.after),
          )
        : [],
    [compared, after],
  );

  // Hunks of a text that has changed since would cut it in the wrong places.
  const currentText = () => (compared?.text === session?.model.getValue() ? compared?.text : undefined);
  const undo = (hunk: Hunk) => {
    const text = currentText();
    if (text === undefined) return;
    const without = replaceLines(text, hunk.after, before, hunk.before);
    if (onEdit) session?.setText(without);
    else hunkAction?.run(without);
  };
  const keep = (hunk: Hunk) => {
    const text = currentText();
    if (text !== undefined) session?.setText(replaceLines(text, hunk.before, after, hunk.after));
  };
  const step = (direction: 'next' | 'previous') => {
    session?.diff.goToDiff(direction);
    session?.editor.focus();
  };
  const comment = () => session && commentOnSelection({ session, scope, path });

  const undoAtCursor = () => {
    const line = (session?.editor.getPosition()?.lineNumber ?? 0) - 1;
    const hunk = compared?.hunks.find(({ after: { start, end } }) => line >= start && line < Math.max(end, start + 1));
    if (hunk) undo(hunk);
  };
  const onKey = (event: KeyboardEvent) => {
    const action = { F7: () => step(event.shiftKey ? 'previous' : 'next'), F8: undoAtCursor, F9: comment }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const toggleLayout = () => {
    localStorage.setItem(LAYOUT_KEY, String(!isSideBySide));
    setSideBySide(!isSideBySide);
  };

  return (
    <div className="diff-view" onKeyDownCapture={onKey}>
      <FileBar path={path} summary={props.summary}>
        {edited !== undefined && edited !== after && (
          <IconButton
            size="small"
            icon={RotateCcw}
            label="Restore the proposal"
            onClick={() => session?.setText(after)}
          />
        )}
        <IconButton
          size="small"
          icon={ChevronUp}
          label="Previous hunk"
          shortcut="Shift+F7"
          onClick={() => step('previous')}
        />
        <IconButton size="small" icon={ChevronDown} label="Next hunk" shortcut="F7" onClick={() => step('next')} />
        <IconButton
          size="small"
          icon={MessageSquarePlus}
          label="Comment on the selected lines"
          shortcut="F9"
          onClick={comment}
        />
        <IconButton
          size="small"
          icon={isSideBySide ? Rows2 : Columns2}
          label={isSideBySide ? 'Show inline' : 'Show side by side'}
          onClick={toggleLayout}
        />
        {props.actions}
      </FileBar>
      <div
        ref={container}
        className="editor-host"
        data-comparing={!isCompared}
        data-empty-side={before === '' ? 'before' : after === '' ? 'after' : undefined}
      />
      {session && compared && (
        <>
          <HunkBars
            session={session}
            hunks={compared.hunks}
            dropped={dropped}
            undoLabel={onEdit ? 'Drop' : hunkAction?.label}
            onUndo={undo}
            onKeep={keep}
            onComment={(hunk) => commentOnHunk({ session, scope, path }, hunk)}
          />
          <LineComments session={session} scope={scope} path={path} text={compared.text} />
        </>
      )}
    </div>
  );
}
