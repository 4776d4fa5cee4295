import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

const SLACK_PX = 2;
const KEY_SCROLL_MS = 500;
const MARGIN_PX = 8;

/** Scrolls to what has unfolded below `line`, as far as the line itself stays in view. */
function revealBelow(list: HTMLElement, line: Element, unfoldedHeight: number): void {
  const [view, { top, bottom }] = [list.getBoundingClientRect(), line.getBoundingClientRect()];
  const hidden = bottom + unfoldedHeight - view.bottom;
  if (unfoldedHeight > 0 && hidden > 0)
    list.scrollTop += Math.max(0, Math.min(hidden + MARGIN_PX, top - view.top - MARGIN_PX));
}

/** Keeps the end of a growing list in view, but only while the reader is at the end. */
export function useFollow(scroller: RefObject<HTMLElement | null>) {
  const following = useRef(true);
  const [isFollowing, setIsFollowing] = useState(true);
  const [follow] = useState(() => () => {
    following.current = true;
    setIsFollowing(true);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });

  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list) return undefined;
    const isAtEnd = () => list.scrollHeight - list.clientHeight - list.scrollTop <= SLACK_PX;
    const setFollowing = (value: boolean) => setIsFollowing((following.current = value));
    const measure = () => ({ top: list.scrollTop, height: list.scrollHeight, view: list.clientHeight });
    const contentHeight = () => list.firstElementChild?.clientHeight ?? 0;
    let last = measure();
    let toggled: { line: Element; contentHeight: number } | undefined;
    let steeredUntil = 0;

    const onScroll = () => {
      const now = measure();
      // The list also scrolls up by itself, as rows are measured or removed; but then its size changes too.
      const isReader = Date.now() < steeredUntil || (now.height === last.height && now.view === last.view);
      if (isAtEnd()) setFollowing(true);
      else if (now.top < last.top && isReader) setFollowing(false);
      else if (following.current) list.scrollTop = list.scrollHeight;
      last = measure();
    };

    const observer = new ResizeObserver(() => {
      if (toggled) {
        revealBelow(list, toggled.line, contentHeight() - toggled.contentHeight);
        // Following stops when the reader unfolds a row, so that the row does not scroll away.
        setFollowing(isAtEnd());
      } else if (following.current) list.scrollTop = list.scrollHeight;
      toggled = undefined;
      if (following.current) last = measure();
    });
    for (const element of [list, ...list.children]) observer.observe(element);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    list.addEventListener('scroll', onScroll, options);
    list.addEventListener('keydown', () => (steeredUntil = Date.now() + KEY_SCROLL_MS), options);
    list.addEventListener('pointerdown', () => (steeredUntil = Infinity), options);
    addEventListener('pointerup', () => (steeredUntil = 0), options);
    list.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && list.scrollTop > 0 && setFollowing(false), options);
    list.addEventListener(
      'click',
      ({ target }) => {
        const line = target instanceof Element && target.closest('[aria-expanded]');
        toggled = line ? { line, contentHeight: contentHeight() } : undefined;
      },
      options,
    );
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller]);

  const stopFollowing = () => setIsFollowing((following.current = false));
  return { isFollowing, follow, stopFollowing };
}
