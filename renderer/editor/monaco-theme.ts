import type { editor } from 'monaco-editor/editor';
import { isDark, readColor } from '../ui/theme.ts';

/** Monaco's token names, by the design token that colours them. */
const SYNTAX = {
  text: ['', 'identifier', 'variable'],
  'syntax-keyword': ['keyword', 'keyword.flow', 'tag', 'metatag'],
  'syntax-string': [
    'string',
    'string.yaml',
    'string.html',
    'string.sql',
    'attribute.value',
    'attribute.value.html',
    'regexp',
  ],
  'syntax-number': ['number', 'number.hex', 'constant'],
  'syntax-comment': ['comment'],
  'syntax-function': ['predefined', 'annotation', 'variable.predefined'],
  'syntax-type': ['type'],
  'syntax-property': ['attribute.name', 'key'],
  'syntax-punctuation': ['delimiter', 'operator'],
};

/** Monaco's colour names, by the design token that colours them. */
const SURFACES = {
  bg: ['editor.background', 'editorGutter.background'],
  'bg-subtle': ['diffEditor.unchangedRegionBackground'],
  'bg-raised': ['editorWidget.background', 'editorHoverWidget.background'],
  'bg-inset': ['input.background'],
  border: ['diffEditor.diagonalFill', 'diffEditor.border'],
  'border-strong': ['widget.border', 'editorWidget.border', 'editorHoverWidget.border'],
  text: ['editor.foreground', 'editorCursor.foreground', 'editorLineNumber.activeForeground'],
  'text-faint': ['editorLineNumber.foreground', 'diffEditor.unchangedRegionForeground', 'editorWhitespace.foreground'],
  'syntax-punctuation': [1, 2, 3].map((depth) => `editorBracketHighlight.foreground${depth}`),
  accent: ['focusBorder'],
  selection: ['editor.selectionBackground', 'editor.inactiveSelectionBackground'],
  scrollbar: ['scrollbarSlider.background', 'scrollbarSlider.hoverBackground', 'scrollbarSlider.activeBackground'],
  danger: ['editorError.foreground'],
  warning: ['editorWarning.foreground'],
  'diff-added-line': ['diffEditor.insertedLineBackground', 'diffEditorGutter.insertedLineBackground'],
  'diff-added-word': ['diffEditor.insertedTextBackground'],
  'diff-removed-line': ['diffEditor.removedLineBackground', 'diffEditorGutter.removedLineBackground'],
  'diff-removed-word': ['diffEditor.removedTextBackground'],
};

const colorsOf = (table: Record<string, string[]>) =>
  Object.entries(table).flatMap(([token, names]) => names.map((name) => [name, readColor(token)] as const));

export const currentTheme = (): editor.IStandaloneThemeData => ({
  base: isDark() ? 'vs-dark' : 'vs',
  inherit: true,
  rules: colorsOf(SYNTAX).map(([token, foreground]) => ({ token, foreground })),
  colors: {
    ...Object.fromEntries(colorsOf(SURFACES)),
    'diffEditor.unchangedRegionShadow': '#00000000',
    'diffEditor.unchangedCodeBackground': '#00000000',
  },
});
