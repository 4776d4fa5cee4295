import { type RefObject, useEffect, useEffectEvent } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import type { ReadRun, TranscriptRow } from './rows.ts';
import { rangesOf, revealWithin } from './text-ranges.ts';
import { forgetFolding } from './unfolded.ts';

/** The rows around the match are measured only once they are drawn, which moves it. */
const SETTLING_FRAMES = 6;

interface Means {
  scroller: RefObject<HTMLElement | null>;
  loadEarlier: (untilItemId: string) => void;
  stopFollowing: () => void;
}

/** Scrolls to what a search found, and marks the matches in sight. Returns the found row, which must stay drawn. */
export function useFound(rows: TranscriptRow[], { scroller, loadEarlier, stopFollowing }: Means): number | undefined {
  const found = useChats((chats) => chats.found);
  const isLoaded = useChats(
    (chats) => found !== undefined && chats.current?.items.some(({ id }) => id === found.itemId),
  );
  const index = found ? rows.findIndex((row) => row.id === found.itemId) : -1;
  const isDrawn = index !== -1;

  useEffect(() => {
    if (found && !isLoaded) loadEarlier(found.itemId);
  });

  const unfold = useEffectEvent((itemId: string) => {
    const holdsIt = (row: TranscriptRow): row is ReadRun & { isOpen: boolean } =>
      row.kind === 'reads' && row.items.some(({ id }) => id === itemId);
    forgetFolding(itemId, rows.find(holdsIt));
  });
  useEffect(() => {
    if (found?.pattern) unfold(found.itemId);
  }, [found]);

  const hold = useEffectEvent((list: HTMLElement, target: Range | Element) => {
    stopFollowing();
    if (target instanceof Range) revealWithin(target, list);
    const view = list.getBoundingClientRect();
    const { top, bottom } = target.getBoundingClientRect();
    const margin = view.height / 8;
    if (top < view.top + margin || bottom > view.bottom - margin)
      list.scrollBy({ top: top - view.top - view.height / 3 });
  });

  useEffect(() => {
    const list = scroller.current;
    if (!found?.pattern || !isDrawn || !list) return undefined;
    const { itemId, pattern, occurrence = 0 } = found;
    let framesLeft = SETTLING_FRAMES;
    let frame = 0;
    const paintSoon = () => (frame ||= requestAnimationFrame(paint));
    function paint(): void {
      frame = 0;
      const row = document.getElementById(itemId);
      const ranges = row ? rangesOf(row, pattern) : [];
      // Matches are counted in the stored text, of which a row may show only a part.
      const current = ranges[occurrence] ?? ranges.at(-1);
      CSS.highlights.set('found', new Highlight(...rangesOf(list!, pattern)));
      CSS.highlights.set('found-current', new Highlight(...(current ? [current] : [])));
      if (!row || framesLeft === 0) return;
      framesLeft--;
      hold(list!, current ?? row);
      paintSoon();
    }
    paint();
    const observer = new MutationObserver(paintSoon);
    observer.observe(list, { subtree: true, childList: true, characterData: true });
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      for (const name of ['found', 'found-current']) CSS.highlights.delete(name);
    };
  }, [found, isDrawn, scroller]);

  return isDrawn ? index : undefined;
}
