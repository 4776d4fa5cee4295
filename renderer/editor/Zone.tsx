import { type ReactNode, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import type { editor } from './monaco.ts';
import { revealInStack } from './stack-scroll.ts';

interface ZoneProps {
  host: editor.ICodeEditor;
  afterLine: number;
  /** Sorts the zones that follow the same line, among them the removed lines of an inline diff. Lower comes first. */
  order: number;
  children: ReactNode;
}

let nextId = 0;

/**
 * React content between two lines. Monaco hides its zones from assistive technology, so the zone only makes room, and
 * the content floats above it as an overlay.
 */
export function Zone({ host, afterLine, order, children }: ZoneProps) {
  const [content] = useState(() => Object.assign(document.createElement('div'), { className: 'editor-zone' }));

  useLayoutEffect(() => {
    const id = `zone-${nextId++}`;
    const widget = { getId: () => id, getDomNode: () => content, getPosition: () => null };
    host.addOverlayWidget(widget);
    return () => host.removeOverlayWidget(widget);
  }, [host, content]);

  useLayoutEffect(() => {
    const zone: editor.IViewZone = {
      afterLineNumber: afterLine,
      ordinal: order,
      heightInPx: content.offsetHeight,
      showInHiddenAreas: true,
      domNode: document.createElement('div'),
      onDomNodeTop: (top) => content.style.setProperty('top', `${top}px`),
    };
    let id = '';
    host.changeViewZones((zones) => (id = zones.addZone(zone)));
    const resizes = new ResizeObserver(() => {
      if (zone.heightInPx === content.offsetHeight) return;
      zone.heightInPx = content.offsetHeight;
      host.changeViewZones((zones) => zones.layoutZone(id));
    });
    resizes.observe(content);
    // Monaco parks a zone that it is not drawing far above the editor, where the browser cannot scroll to it.
    const reveal = () =>
      content.offsetTop < -content.offsetHeight && revealInStack(host, Math.max(1, afterLine), 'top');
    content.addEventListener('focusin', reveal);
    return () => {
      resizes.disconnect();
      content.removeEventListener('focusin', reveal);
      host.changeViewZones((zones) => zones.removeZone(id));
    };
  }, [host, afterLine, order, content]);

  return createPortal(children, content);
}
