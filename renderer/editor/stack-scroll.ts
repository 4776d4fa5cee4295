// An editor in a stack has a frame as tall as its content, but is itself no taller than the window. It sticks to the
// top while the frame scrolls by, and scrolls with it, so that Monaco draws only the lines in sight.
import type { editor } from './monaco.ts';

/** Room for the file's bar and a hunk's bar above a line, and for a few lines below it. */
const MARGIN = 90;

function partsOf(side: editor.ICodeEditor) {
  const host = side.getContainerDomNode().closest('.editor-host');
  const [frame, stack] = [host?.parentElement, host?.closest('.diff-stack')];
  return host && frame && stack ? { host, frame, stack } : undefined;
}

const topOf = (element: Element) => element.getBoundingClientRect().top;

function fit(side: editor.ICodeEditor): void {
  partsOf(side)?.frame.style.setProperty('height', `${side.getContentHeight()}px`);
}

function keepInStep(side: editor.ICodeEditor): void {
  const parts = partsOf(side);
  if (parts) side.setScrollTop(Math.round(topOf(parts.host) - topOf(parts.frame)));
}

/** Scrolls the stack if the place is out of sight: just far enough, or until the place is near the top. */
export function revealInStack(side: editor.ICodeEditor, line: number, how: 'nearest' | 'top', column = 1): void {
  const parts = partsOf(side);
  if (!parts) return;
  fit(side);
  const { frame, stack } = parts;
  const top = topOf(frame) - topOf(stack) + side.getTopForPosition(line, column);
  const margin = Math.min(MARGIN, stack.clientHeight / 3) / (how === 'top' ? 1 : 2);
  const [highest, lowest] = [margin, stack.clientHeight - margin];
  if (top >= highest && top <= lowest) return;
  stack.scrollTop += top - (how === 'top' || top < highest ? highest : lowest);
  keepInStep(side);
}

/** Returns the function that ends it. */
export function followStack(main: editor.ICodeEditor, other: editor.ICodeEditor): () => void {
  const stack = partsOf(main)?.stack;
  const follow = () => keepInStep(main);
  let request = 0;
  // Not at once: the size may have changed inside a resize observer.
  const refit = () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(() => {
      fit(main);
      follow();
      // Otherwise the lines in sight are coloured only when the page is idle.
      main.handleInitialized?.();
    });
  };
  const listeners = [
    main.onDidContentSizeChange(refit),
    main.onDidLayoutChange(refit),
    main.onDidScrollChange(({ scrollTopChanged }) => scrollTopChanged && refit()),
    ...[main, other].map((side) =>
      side.onDidChangeCursorPosition(({ position, source }) => {
        if (side.hasWidgetFocus() && source !== 'mouse' && source !== 'modelChange')
          revealInStack(side, position.lineNumber, 'nearest', position.column);
      }),
    ),
  ];
  stack?.addEventListener('scroll', follow, { passive: true });
  fit(main);
  refit();
  return () => {
    cancelAnimationFrame(request);
    stack?.removeEventListener('scroll', follow);
    for (const listener of listeners) listener.dispose();
  };
}
