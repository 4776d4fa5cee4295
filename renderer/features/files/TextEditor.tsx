import { CircleX, Crosshair, Lock, MessageSquareQuote, Search, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { runCommand } from '#renderer/store/commands.ts';
import type { WorkspaceFile } from '#renderer/store/file-edits.ts';
import { focusIfAsked } from '#renderer/store/files.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { CommandButton } from '#renderer/ui/CommandButton.tsx';
import { Tooltip } from '#renderer/ui/Tooltip.tsx';
import type { FilePlace } from '#shared/api/files.ts';
import { countOf } from '#shared/text.ts';
import { FileSession } from './file-session.ts';
import { useDiagnostics } from './use-diagnostics.ts';

interface TextEditorProps {
  file: WorkspaceFile;
  place: FilePlace;
  text: string;
  isEdited: boolean;
  format: string;
  /** Why it cannot be typed in. */
  readOnly?: string;
  revision: number;
}

/** A file's text, over a line that tells of its problems. Import this lazily. */
export function TextEditor({ file, place, text, isEdited, format, readOnly, revision }: TextEditorProps) {
  const container = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<FileSession>();
  const [cursor, setCursor] = useState({ lineNumber: 1, column: 1 });
  const checked = useDiagnostics(file, text, isEdited, revision);

  useEffect(() => {
    const created = new FileSession(container.current!, file);
    created.editor.onDidChangeCursorPosition(({ position }) => setCursor(position));
    // oxlint-disable-next-line react/set-state-in-effect -- The editor needs its element, which exists only now.
    setSession(created);
    return () => created.dispose();
  }, [file]);
  // Before any key can arrive: one typed into the old text would take the disk's change back.
  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- The session reads the text from the store.
  useLayoutEffect(() => session?.follow(), [session, text]);
  useEffect(
    () => session?.editor.updateOptions({ readOnly: Boolean(readOnly), readOnlyMessage: { value: readOnly ?? '' } }),
    [session, readOnly],
  );
  useEffect(() => {
    session?.visit(place);
    if (session) focusIfAsked(session.editor);
  }, [session, place]);
  useEffect(() => {
    // The button that saved or discarded the edit has gone, and the focus with it.
    if (!isEdited && document.activeElement === document.body) session?.editor.focus();
  }, [session, isEdited]);
  // The marks of an older text move along with the typing, until the new ones are known.
  const current = checked?.text === text ? checked : undefined;
  useEffect(() => current && session?.mark(current.report?.items ?? []), [session, current]);

  const report = checked?.report;
  const problems = (report?.items ?? [])
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .toSorted((a, b) => a.line - b.line || a.column - b.column);
  const fromCursor = ({ line, column }: (typeof problems)[number]) =>
    line - cursor.lineNumber || column - cursor.column;
  const onLine = problems.filter(({ line }) => line === cursor.lineNumber);
  const message = (onLine.findLast((each) => fromCursor(each) <= 0) ?? onLine[0])?.message ?? report?.reason;
  const hasError = problems.some(({ severity }) => severity === 'error');

  function stepProblem(isBackward = false): void {
    const next = isBackward
      ? (problems.findLast((each) => fromCursor(each) < 0) ?? problems.at(-1))
      : (problems.find((each) => fromCursor(each) > 0) ?? problems[0]);
    if (next) session?.goTo(next.line, next.column);
    session?.editor.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'F8') return;
    event.preventDefault();
    event.stopPropagation();
    stepProblem(event.shiftKey);
  }

  return (
    <>
      <div ref={container} className="editor-host" onKeyDownCapture={onKeyDown} />
      <div className="file-foot">
        {problems.length > 0 && (
          <Tooltip text="Go to the next problem" shortcut="F8">
            <Button size="small" variant="ghost" onClick={() => stepProblem()}>
              {hasError ? <CircleX data-tone="danger" /> : <TriangleAlert data-tone="warning" />}
              {countOf(problems.length, 'problem')}
            </Button>
          </Tooltip>
        )}
        <output className="truncate spacer muted" title={message}>
          {message}
        </output>
        {readOnly && (
          <span className="file-fact" title={readOnly}>
            <Lock size={12} /> Read-only
          </span>
        )}
        {format && <span className="file-fact">{format}</span>}
        <IconButton
          size="small"
          icon={Search}
          label="Find in the file"
          shortcut="CmdOrCtrl+F"
          onClick={() => void session?.editor.getAction('actions.find')?.run()}
        />
        <IconButton
          size="small"
          icon={Crosshair}
          label="Go to definition"
          shortcut="F12"
          onClick={() => session?.goToDefinition()}
        />
        <CommandButton size="small" command="send-selection" icon={MessageSquareQuote} run={runCommand} />
      </div>
    </>
  );
}
