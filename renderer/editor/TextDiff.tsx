import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { droppedHunks, replaceLines } from '#shared/hunks.ts';
import type { Hunk } from '#shared/line-diff.ts';
import type { DiffViewProps } from './diff-props.ts';
import { HunkBars } from './HunkBars.tsx';
import { commentOnHunk, commentOnSelection, LineComments } from './LineComments.tsx';
import { followStack } from './stack-scroll.ts';
import { useDiffSession } from './use-diff-session.ts';

export function TextDiff(props: DiffViewProps & { before: string; after: string }) {
  const { path, before, after, onEdit, hunkAction, hunkChoice, diagnostics, commentScope: scope } = props;
  const { isSideBySide, destination, onArrived, register } = props.slot;
  const container = useRef<HTMLDivElement>(null);
  const { session, compared } = useDiffSession(container, props);
  const ready = compared && session;

  useEffect(() => session?.setSideBySide(isSideBySide), [session, isSideBySide]);
  useEffect(() => session?.mark(diagnostics ?? []), [session, diagnostics]);
  useEffect(() => ready && followStack(ready.editor, ready.oldSide), [ready]);
  useEffect(
    () =>
      ready &&
      register(path, {
        step: (direction) => ready.step(direction),
        comment: () => commentOnSelection({ session: ready, scope, path }),
      }),
    [ready, register, scope, path],
  );
  useEffect(() => {
    if (!ready || !destination) return;
    if ('line' in destination) ready.reveal(destination.line);
    else ready.enter(destination.direction);
    onArrived();
  }, [ready, destination, onArrived]);

  const isEditable = onEdit !== undefined;
  const dropped = useMemo(
    () =>
      isEditable && compared && compared.text !== after
        ? droppedHunks(
            compared.text,
            after,
            compared.hunks.map((hunk) => hunk.after),
          )
        : [],
    [isEditable, compared, after],
  );

  // A hunk that was dropped before this editor was drawn would lie among the hidden lines.
  const unfoldDropped = useEffectEvent(() =>
    ready?.unfold(dropped.flatMap(({ before: { start, end } }) => [Math.max(1, start), end + 1])),
  );
  useEffect(() => unfoldDropped(), [ready]);

  // Hunks of a text that has changed since would cut it in the wrong places.
  const currentText = () =>
    compared?.before === before && compared.text === (isEditable ? session?.model.getValue() : after)
      ? compared.text
      : undefined;
  const without = (text: string, hunks: Hunk[]) =>
    hunks.reduceRight((rest, hunk) => replaceLines(rest, hunk.after, before, hunk.before), text);
  // The button goes with its hunk, so the focus moves to the hunk's place.
  const undo = (hunk: Hunk) => {
    const text = currentText();
    if (text === undefined) return;
    session?.focusAt(hunk.after.start + 1);
    if (onEdit) session?.setText(without(text, [hunk]));
    else hunkAction?.run(without(text, [hunk]));
  };
  const keep = (hunk: Hunk) => {
    const text = currentText();
    if (text === undefined) return;
    session?.focusAt(hunk.before.start + 1);
    session?.setText(replaceLines(text, hunk.before, after, hunk.after));
  };
  const isChosen = ({ before: { start } }: Hunk) =>
    hunkChoice?.leftOut !== 'all' && !hunkChoice?.leftOut.some((hunk) => hunk.before.start === start);
  const toggle = (toggled: Hunk) => {
    const [text, hunks] = [currentText(), compared?.hunks ?? []];
    const leftOut = hunks.filter((hunk) => isChosen(hunk) === (hunk === toggled));
    if (text !== undefined)
      hunkChoice?.onChange(leftOut.length === hunks.length ? 'all' : leftOut, without(text, leftOut));
  };

  const actAtCursor = () => {
    const line = (session?.editor.getPosition()?.lineNumber ?? 0) - 1;
    const hunk = compared?.hunks.find(({ after: { start, end } }) => line >= start && line < Math.max(end, start + 1));
    if (hunk) (hunkChoice ? toggle : undo)(hunk);
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== 'F8') return;
    event.preventDefault();
    event.stopPropagation();
    actAtCursor();
  };

  return (
    <div className="editor-frame" data-pending={!ready || undefined} onKeyDownCapture={onKey}>
      <div
        ref={container}
        className="editor-host"
        data-empty-side={before === '' ? 'before' : after === '' ? 'after' : undefined}
      />
      {session && compared && (
        <>
          <HunkBars
            session={session}
            hunks={compared.hunks}
            dropped={dropped}
            undoLabel={onEdit ? 'Drop' : hunkAction?.label}
            choice={hunkChoice && { label: hunkChoice.label, isChosen, toggle }}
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
