import { placeText } from '#shared/file-references.ts';
import { offerSelection } from '../store/selection.ts';
import type { editor } from './monaco.ts';

/** Lets the editor's selected lines be sent to the composer. `note` says which text they are of, if not the saved one. */
export function offerLines(side: editor.ICodeEditor, path: string, note: () => string | undefined): void {
  const excerpt = () => {
    const [model, selection] = [side.getModel(), side.getSelection()];
    if (!model || !selection) return undefined;
    const { startLineNumber: line, endLineNumber, endColumn } = selection;
    const endLine = Math.max(line, endColumn === 1 ? endLineNumber - 1 : endLineNumber);
    const lines = model.getLinesContent().slice(line - 1, endLine);
    return {
      name: placeText({ path, line, endLine }) + (note() ? ` (${note()})` : ''),
      text: lines.map((text, at) => `${line + at}|${text}`).join('\n'),
    };
  };
  const hasSelection = () => side.getSelection()?.isEmpty() === false;
  side.onDidFocusEditorText(() => offerSelection({ element: side.getContainerDomNode(), excerpt, hasSelection }));
}
