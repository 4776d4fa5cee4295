import type { Diagnostic } from '#shared/diagnostics.ts';
import { editor, MarkerSeverity, Range } from './monaco.ts';

const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  info: MarkerSeverity.Info,
  hint: MarkerSeverity.Hint,
};

/** Replaces the text in one undoable step. Only the lines that differ are touched, so the view does not scroll. */
export function replaceText(model: editor.ITextModel, text: string): void {
  const current = model.getValue();
  if (current === text) return;
  const shorter = Math.min(current.length, text.length);
  let head = 0;
  while (head < shorter && current[head] === text[head]) head++;
  head = current.slice(0, head).lastIndexOf('\n') + 1;
  let tail = 0;
  while (head + tail < shorter && current.at(-1 - tail) === text.at(-1 - tail)) tail++;
  // Whole lines, so that the cut is never inside a character.
  while (tail > 0 && current.at(-tail) !== '\n') tail--;
  const range = Range.fromPositions(model.getPositionAt(head), model.getPositionAt(current.length - tail));
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
}

export function markProblems(model: editor.ITextModel, diagnostics: Diagnostic[]): void {
  const markers = diagnostics.map(({ line, column, endLine, endColumn, severity, message, source, code }) => ({
    startLineNumber: line,
    startColumn: column,
    endLineNumber: endLine,
    endColumn,
    severity: SEVERITIES[severity],
    message,
    source,
    code,
  }));
  editor.setModelMarkers(model, 'lathe', markers);
}
