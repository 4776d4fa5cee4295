import { markProblems, replaceText } from '#renderer/editor/model-text.ts';
import { createModel, editor, EDITOR_OPTIONS, KeyCode, Range } from '#renderer/editor/monaco.ts';
import { offerLines } from '#renderer/editor/offer-lines.ts';
import { currentText, keyOf, typeInto, useEdits, type WorkspaceFile } from '#renderer/store/file-edits.ts';
import { noteCursorLine, showFile } from '#renderer/store/files.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toast, toastError } from '#renderer/store/layout.ts';
import { isMac } from '#renderer/ui/keys.ts';
import type { FilePlace } from '#shared/api/files.ts';
import type { Diagnostic } from '#shared/diagnostics.ts';

const MAX_KEPT = 12;

/** The latest files keep their undo history and their scroll position while they are out of sight. */
const kept = new Map<string, { model: editor.ITextModel; view: editor.ICodeEditorViewState | null }>();
const visited = new WeakSet<FilePlace>();

/** The editor of one file. Its text is that of the store, which it tells of every key. */
export class FileSession {
  readonly editor: editor.IStandaloneCodeEditor;
  readonly #file: WorkspaceFile;
  readonly #model: editor.ITextModel;
  readonly #marked: editor.IEditorDecorationsCollection;
  #isFollowing = false;

  constructor(container: HTMLElement, file: WorkspaceFile) {
    const key = keyOf(file);
    const earlier = kept.get(key);
    kept.delete(key);
    this.#file = file;
    this.#model = earlier?.model ?? createModel(file.path, currentText(file) ?? '');
    this.editor = editor.create(container, {
      ...EDITOR_OPTIONS,
      model: this.#model,
      ariaLabel: file.path,
      renderValidationDecorations: 'on',
      lineNumbersMinChars: 4,
      lineDecorationsWidth: 12,
      padding: { top: 6, bottom: 6 },
    });
    this.#marked = this.editor.createDecorationsCollection();
    this.follow();
    this.editor.restoreViewState(earlier?.view ?? null);
    this.editor.onDidChangeModelContent(() => this.#isFollowing || typeInto(file, this.#model.getValue()));
    this.editor.onDidChangeCursorPosition(({ position }) => {
      this.#marked.clear();
      noteCursorLine(position.lineNumber);
    });
    this.editor.onKeyDown((event) => {
      if (event.keyCode !== KeyCode.F12) return;
      event.preventDefault();
      this.goToDefinition();
    });
    this.editor.onMouseUp(({ event, target }) => {
      const isOnText = target.type === editor.MouseTargetType.CONTENT_TEXT && this.editor.getSelection()?.isEmpty();
      if (isOnText && event.leftButton && (isMac ? event.metaKey : event.ctrlKey)) this.goToDefinition();
    });
    offerLines(this.editor, file.path, () => useEdits.getState()[key] && 'unsaved');
  }

  /** Takes over a text that has changed in the store, such as one that was saved elsewhere. */
  follow(): void {
    const text = currentText(this.#file);
    this.#isFollowing = true;
    if (text !== undefined) replaceText(this.#model, text);
    this.#isFollowing = false;
  }

  /** Each place is gone to once. When the tab comes back, the view is where the user left it. */
  visit(place: FilePlace): void {
    const { line, column = 1, endLine = line } = place;
    if (!line || !endLine || visited.has(place)) return;
    visited.add(place);
    // The tree may have had all the room until now.
    this.editor.layout();
    this.goTo(line, column);
    const range = this.#model.validateRange(new Range(line, 1, endLine, 1));
    this.#marked.set([{ range, options: { isWholeLine: true, className: 'marked-line' } }]);
  }

  goTo(lineNumber: number, column: number): void {
    const position = this.#model.validatePosition({ lineNumber, column });
    this.editor.setPosition(position);
    this.editor.revealPositionInCenterIfOutsideViewport(position, editor.ScrollType.Immediate);
    noteCursorLine(position.lineNumber);
  }

  mark(diagnostics: Diagnostic[]): void {
    markProblems(this.#model, diagnostics);
  }

  goToDefinition(): void {
    const { lineNumber: line, column } = this.editor.getPosition() ?? { lineNumber: 1, column: 1 };
    const version = this.#model.getVersionId();
    invoke('files.definition', { ...this.#file, text: this.#model.getValue(), line, column }).then((place) => {
      // A server that has just started is slow, and the user may have moved on.
      if (!this.editor.getModel() || this.#model.getVersionId() !== version) return;
      if (place) showFile(place);
      else toast('No definition was found.');
    }, toastError);
  }

  dispose(): void {
    kept.set(keyOf(this.#file), { model: this.#model, view: this.editor.saveViewState() });
    this.editor.dispose();
    for (const [key, { model }] of [...kept].slice(0, -MAX_KEPT)) {
      model.dispose();
      kept.delete(key);
    }
  }
}
