// Only the parts of Monaco that a review and a small edit need. Import this lazily.
import { editor, KeyCode, KeyMod, languages } from 'monaco-editor/editor';
// oxlint-disable-next-line import/default -- Vite makes this export.
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/unicodeHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/register.all';
import { onThemeChange, readToken } from '../ui/theme.ts';
import { currentTheme } from './monaco-theme.ts';

export { editor, KeyCode, MarkerSeverity, Range } from 'monaco-editor/editor';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// These keys are the window's: the palette, and sending the selection.
editor.addKeybindingRules(
  [KeyCode.KeyK, KeyMod.Shift | KeyCode.KeyL].map((key) => ({ keybinding: KeyMod.CtrlCmd | key, command: null })),
);

function applyTheme(): void {
  editor.defineTheme('lathe', currentTheme());
  editor.setTheme('lathe');
}
applyTheme();
onThemeChange(applyTheme);

/** Monaco has no grammar for these file types, so each borrows that of a similar language. */
const STAND_INS: Record<string, string> = {
  '.json': 'javascript',
  '.jsonc': 'javascript',
  '.toml': 'ini',
  '.vue': 'html',
};

function languageOf(path: string): string | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const extension = name.slice(name.lastIndexOf('.')).toLowerCase();
  const known = languages
    .getLanguages()
    .find((each) => each.filenames?.includes(name) || each.extensions?.includes(extension));
  return known?.id ?? STAND_INS[extension];
}

export function createModel(path: string, text: string): editor.ITextModel {
  const model = editor.createModel(text, languageOf(path) ?? 'plaintext');
  model.setEOL(editor.EndOfLineSequence.LF);
  model.updateOptions({ trimAutoWhitespace: false });
  return model;
}

export const EDITOR_OPTIONS: editor.IEditorOptions = {
  automaticLayout: true,
  fontFamily: readToken('font-mono'),
  fontSize: 12,
  lineHeight: 20,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 20,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  // Blinking would keep the page busy at rest.
  cursorBlinking: 'solid',
  renderFinalNewline: 'on',
  guides: { indentation: false },
  overviewRulerBorder: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  fixedOverflowWidgets: true,
  // Nothing that the user approves may hide beyond the right edge.
  wordWrap: 'on',
  unicodeHighlight: { invisibleCharacters: true, ambiguousCharacters: false },
  // Tab moves the focus, so the keyboard is never trapped. Ctrl+] and Ctrl+[ indent.
  tabFocusMode: true,
};
