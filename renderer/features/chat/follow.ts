import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

const SLACK_PX = 2;
const KEY_SCROLL_MS = 500;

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
    let last = measure();
    let wasToggled = false;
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
      // Following stops when the reader unfolds a row, so that the row does not scroll away.
      if (wasToggled) setFollowing(isAtEnd());
      else if (following.current) list.scrollTop = list.scrollHeight;
      wasToggled = false;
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
      ({ target }) => (wasToggled = target instanceof Element && Boolean(target.closest('[aria-expanded]'))),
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
