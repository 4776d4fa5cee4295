import type { Diagnostic } from '#shared/diagnostics.ts';
import type { Hunk, LineRange } from '#shared/line-diff.ts';
import type { Direction } from './diff-props.ts';
import { markProblems, replaceText } from './model-text.ts';
import { createModel, editor, EDITOR_OPTIONS } from './monaco.ts';
import { offerLines } from './offer-lines.ts';
import { colorRemovedLines } from './removed-lines.ts';
import { revealInStack } from './stack-scroll.ts';
import { markChangedWhitespace } from './whitespace.ts';

/** Monaco gives an empty side as the line before it, with an end of 0. */
const rangeOf = (first: number, last: number): LineRange =>
  last === 0 ? { start: first, end: first } : { start: first - 1, end: last };

/** One diff editor with its two models. */
export class DiffSession {
  readonly diff: editor.IStandaloneDiffEditor;
  readonly editor: editor.IStandaloneCodeEditor;
  readonly oldSide: editor.IStandaloneCodeEditor;
  /** The side that last had the focus. */
  activeSide: editor.IStandaloneCodeEditor;
  readonly model: editor.ITextModel;
  readonly #original: editor.ITextModel;
  readonly #view: editor.IDiffEditorViewModel;
  readonly #labels: editor.IDiffEditorConstructionOptions;
  #hasCursor = false;

  constructor(container: HTMLElement, path: string, before: string, after: string, isEditable: boolean) {
    this.#original = createModel(path, before);
    this.model = createModel(path, after);
    const lineCount = Math.max(this.#original.getLineCount(), this.model.getLineCount());
    this.diff = editor.createDiffEditor(container, {
      ...EDITOR_OPTIONS,
      // One more than the digits, or the inline view's two columns of numbers run together.
      lineNumbersMinChars: Math.max(3, String(lineCount).length + 1),
      readOnly: !isEditable,
      renderValidationDecorations: 'on',
      ignoreTrimWhitespace: false,
      renderWhitespace: 'none',
      // The stack scrolls, and the editor follows it.
      scrollbar: {
        vertical: 'hidden',
        horizontal: 'hidden',
        verticalScrollbarSize: 0,
        handleMouseWheel: false,
        useShadows: false,
      },
      overviewRulerLanes: 0,
      hideUnchangedRegions: { enabled: true, contextLineCount: 3, minimumLineCount: 4 },
      useInlineViewWhenSpaceIsLimited: false,
      renderMarginRevertIcon: false,
      renderGutterMenu: false,
      renderOverviewRuler: false,
      glyphMargin: false,
      diffWordWrap: 'on',
    });
    this.#labels = {
      originalAriaLabel: `${path}, before`,
      modifiedAriaLabel: `${path}, ${isEditable ? 'proposed' : 'after'}`,
    };
    this.diff.updateOptions(this.#labels);
    this.#view = this.diff.createViewModel({ original: this.#original, modified: this.model });
    this.diff.setModel(this.#view);
    this.editor = this.diff.getModifiedEditor();
    this.oldSide = this.diff.getOriginalEditor();
    this.activeSide = after === '' ? this.oldSide : this.editor;
    for (const side of [this.oldSide, this.editor]) side.onDidFocusEditorText(() => (this.activeSide = side));
    this.editor.onDidFocusEditorText(() => (this.#hasCursor = true));
    offerLines(this.oldSide, path, () => 'before the change');
    offerLines(this.editor, path, () => (isEditable ? 'proposed' : 'after the change'));
    markChangedWhitespace(this.diff);
    colorRemovedLines(this.oldSide);
  }

  setSideBySide(renderSideBySide: boolean): void {
    // Monaco clears the labels at each update that does not repeat them.
    this.diff.updateOptions({ ...this.#labels, renderSideBySide });
    // It also stops the old side's wrapping for the inline view, and never starts it again.
    if (renderSideBySide) this.oldSide.updateOptions({ wordWrapOverride2: 'inherit' });
  }

  /** As the editor shows them. `after` is a hunk's place in the current text. */
  hunks(): Hunk[] {
    return (this.diff.getLineChanges() ?? []).map((change) => ({
      before: rangeOf(change.originalStartLineNumber, change.originalEndLineNumber),
      after: rangeOf(change.modifiedStartLineNumber, change.modifiedEndLineNumber),
    }));
  }

  setText(text: string): void {
    replaceText(this.model, text);
  }

  setOldText(text: string): void {
    replaceText(this.#original, text);
  }

  /** Moving the cursor there, as the mouse would, also unfolds an unchanged region around the line. */
  reveal(line: number): void {
    this.editor.setPosition({ lineNumber: line, column: 1 }, 'mouse');
    revealInStack(this.editor, line, 'top');
  }

  /** Monaco folds what is unchanged, and unfolds only where the cursor has been. */
  unfold(lines: number[]): void {
    const selections = this.editor.getSelections();
    const carets = lines.map((line) => ({
      selectionStartLineNumber: line,
      selectionStartColumn: 1,
      positionLineNumber: line,
      positionColumn: 1,
    }));
    if (!selections || carets.length === 0) return;
    this.editor.setSelections(carets);
    this.editor.setSelections(selections);
  }

  /** It scrolls nothing. */
  focusAt(line: number): void {
    const stack = this.diff.getContainerDomNode().closest('.diff-stack');
    const top = stack?.scrollTop;
    this.editor.setPosition({ lineNumber: line, column: 1 }, 'mouse');
    this.editor.focus();
    stack?.scrollTo({ top });
  }

  /** Goes to the first hunk in that direction. */
  enter(direction: Direction): void {
    this.#goTo(this.#hunkLines().at(direction === 'next' ? 0 : -1) ?? 1);
  }

  /** False if no hunk lies beyond the cursor. */
  step(direction: Direction): boolean {
    const cursor = this.#hasCursor ? (this.editor.getPosition()?.lineNumber ?? 0) : 0;
    const lines = this.#hunkLines();
    const line = direction === 'next' ? lines.find((each) => each > cursor) : lines.findLast((each) => each < cursor);
    if (line) this.#goTo(line);
    return line !== undefined;
  }

  mark(diagnostics: Diagnostic[]): void {
    markProblems(this.model, diagnostics);
  }

  dispose(): void {
    this.diff.setModel(null);
    this.#view.dispose();
    this.diff.dispose();
    this.#original.dispose();
    this.model.dispose();
  }

  #hunkLines(): number[] {
    return this.hunks().map(({ after }) => Math.min(after.start + 1, this.model.getLineCount()));
  }

  #goTo(line: number): void {
    this.focusAt(line);
    revealInStack(this.editor, line, 'top');
  }
}
