import { type RefObject, useEffect, useEffectEvent } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import { searchPattern } from '#shared/text.ts';
import type { TranscriptRow } from './rows.ts';

/** The rows around the message are measured only once they are drawn, which moves it. */
const SETTLING_FRAMES = 6;

function rangesOf(root: Element, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const { index, 0: word } of (node.nodeValue ?? '').matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      ranges.push(range);
    }
  }
  return ranges;
}

interface Means {
  scroller: RefObject<HTMLElement | null>;
  loadEarlier: () => void;
  stopFollowing: () => void;
}

/** Scrolls to the message that a search found, and marks the words in it. Returns its row, which must stay drawn. */
export function useFound(rows: TranscriptRow[], { scroller, loadEarlier, stopFollowing }: Means): number | undefined {
  const found = useChats((chats) => chats.found);
  const index = found ? rows.findIndex((row) => row.id === found.itemId) : -1;
  const isLoaded = index !== -1;

  useEffect(() => {
    if (found && !isLoaded) loadEarlier();
  });

  const hold = useEffectEvent((target: Range | Element) => {
    if (!scroller.current) return;
    const { top, height } = scroller.current.getBoundingClientRect();
    stopFollowing();
    scroller.current.scrollBy({ top: target.getBoundingClientRect().top - top - height / 3 });
  });

  useEffect(() => {
    if (!found || !isLoaded) return undefined;
    let frame = 0;
    const settle = (framesLeft: number) => {
      const message = document.getElementById(found.itemId);
      if (message) {
        const ranges = rangesOf(message, searchPattern(found.query));
        CSS.highlights.set('found', new Highlight(...ranges));
        hold(ranges[0] ?? message);
      }
      if (framesLeft > 0) frame = requestAnimationFrame(() => settle(framesLeft - 1));
    };
    settle(SETTLING_FRAMES);
    return () => {
      cancelAnimationFrame(frame);
      CSS.highlights.delete('found');
    };
  }, [found, isLoaded]);

  return isLoaded ? index : undefined;
}
