import type { Terminal } from '@xterm/xterm';
import { offerSelection } from '#renderer/store/selection.ts';
import { countOf } from '#shared/text.ts';

function screenText({ buffer: { active }, rows }: Terminal): string {
  let text = '';
  for (let y = active.viewportY; y < active.viewportY + rows; y++) {
    const line = active.getLine(y);
    text += (line?.isWrapped ? '' : '\n') + (line?.translateToString(true) ?? '');
  }
  return text.trim();
}

/** Lets an open terminal's selection be sent to the composer. The keyboard cannot make one, so else the screen goes. */
export function offerOutput(terminal: Terminal, element: Element): void {
  const excerpt = () => {
    const text = terminal.getSelection() || screenText(terminal);
    return { name: `Terminal, ${countOf(text.trimEnd().split('\n').length, 'line')}`, text };
  };
  terminal.textarea?.addEventListener('focus', () =>
    offerSelection({ element, excerpt, hasSelection: () => terminal.hasSelection() }),
  );
}
