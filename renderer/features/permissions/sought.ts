import { useEffect, useRef } from 'react';
import { useLayout } from '#renderer/store/layout.ts';
import { useSought } from '#renderer/store/permissions.ts';

export const SOUGHT_BANS = 'bans';

/** Props for the element that a verdict's link leads to. It is scrolled to, focused and outlined. */
export function useSoughtProps(id: string) {
  const sought = useSought((state) => state);
  const isSought = sought.id === id;
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isSought) return;
    ref.current?.scrollIntoView({ block: 'center' });
    ref.current?.focus({ preventScroll: true });
  }, [isSought, sought]);
  return { ref, tabIndex: -1, 'data-sought': isSought || undefined };
}

/** For the page's cleanup, which React also runs in development while the page stays. */
export function forgetSought(): void {
  if (useLayout.getState().settingsPage !== 'permissions') useSought.setState({ id: undefined });
}
