import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

const SLACK_PX = 2;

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

    function onScroll(): void {
      const now = measure();
      // The browser also scrolls up when the list shrinks, or its view grows.
      const readerWentUp = now.top < last.top && now.height >= last.height && now.view === last.view;
      if (isAtEnd()) setFollowing(true);
      else if (readerWentUp) setFollowing(false);
      last = now;
    }

    const observer = new ResizeObserver(() => {
      // A row that the reader opens stays where it is.
      if (wasToggled) setFollowing(isAtEnd());
      else if (following.current) list.scrollTop = list.scrollHeight;
      wasToggled = false;
      if (following.current) last = measure();
    });
    for (const element of [list, ...list.children]) observer.observe(element);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    list.addEventListener('scroll', onScroll, options);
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

  return { isFollowing, follow };
}
