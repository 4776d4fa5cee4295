import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react';
import { useLayout } from '../store/layout.ts';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

interface PaneProps {
  side: 'left' | 'right';
  label: string;
  /** Where the layout keeps its width. */
  width: 'sidebarWidth' | 'panelWidth';
  children: ReactNode;
}

/** A pane beside the chat, resized at its inner edge. The style sheet holds the limits. */
export function Pane({ side, label, width, children }: PaneProps) {
  const pane = useRef<HTMLElement>(null);
  const savedWidth = useLayout((layout) => layout[width]);

  function moveEdge(to: (edge: number) => number): void {
    if (!pane.current) return;
    const { left, right } = pane.current.getBoundingClientRect();
    pane.current.style.width = `${Math.max(0, side === 'left' ? to(right) - left : right - to(left))}px`;
  }
  const save = () => useLayout.setState({ [width]: pane.current?.offsetWidth });

  function onPointerMove(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) moveEdge(() => event.clientX);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    moveEdge((edge) => edge + step);
    save();
  }

  return (
    <aside ref={pane} className="pane" data-side={side} aria-label={label} style={{ width: savedWidth }}>
      {children}
      {/* oxlint-disable jsx-a11y/no-noninteractive-element-interactions, jsx-a11y/no-noninteractive-tabindex -- A separator that takes the focus is a widget. */}
      <hr
        className="pane-edge"
        tabIndex={0}
        aria-label={`Resize the ${label.toLowerCase()}`}
        aria-orientation="vertical"
        aria-valuenow={savedWidth ? Math.round((100 * savedWidth) / innerWidth) : 35}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onLostPointerCapture={save}
        onKeyDown={onKeyDown}
      />
    </aside>
  );
}
