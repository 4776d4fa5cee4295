import type { editor, IDisposable } from 'monaco-editor/editor';

const TOKENIZED = 2;

/** Monaco's types leave these out. */
interface TokenizingModel extends editor.ITextModel {
  onDidChangeTokens(listener: () => void): IDisposable;
  tokenization: { backgroundTokenizationState: number };
}

/**
 * The inline view draws removed lines before their syntax is known. Monaco means to draw them again, but looks a moment
 * too early to see that it is.
 */
export function colorRemovedLines(oldSide: editor.ICodeEditor): void {
  const model = oldSide.getModel() as TokenizingModel;
  const listener = model.onDidChangeTokens(() =>
    queueMicrotask(() => {
      if (model.isDisposed() || model.tokenization.backgroundTokenizationState !== TOKENIZED) return;
      listener.dispose();
      // Any change to the zones has them drawn again.
      const domNode = document.createElement('div');
      oldSide.changeViewZones((zones) => zones.removeZone(zones.addZone({ afterLineNumber: 0, domNode })));
    }),
  );
}
