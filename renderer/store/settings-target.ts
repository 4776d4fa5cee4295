// Leads from a verdict to the setting behind it.
import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import { openSettings, type SettingsPage, useLayout } from './layout.ts';

export const SOUGHT_BANS = 'bans';

/** The rule, grant or tool that Settings should bring into view. */
export const useSought = create<{ id?: string }>(() => ({}));

export const forgetSought = (): void => useSought.setState({ id: undefined });

useLayout.subscribe((now, before) => now.settingsPage !== before.settingsPage && forgetSought());

export function showSetting(page: SettingsPage, id?: string): void {
  openSettings(page);
  useSought.setState({ id });
}

/** Props for the element that is led to. It is scrolled to, focused and marked. */
export function useSoughtProps(id: string) {
  // The whole state, so that seeking the same thing again scrolls again.
  const sought = useSought((state) => state.id === id && state);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!sought) return;
    ref.current?.scrollIntoView({ block: 'center' });
    ref.current?.focus({ preventScroll: true });
  }, [sought]);
  return { ref, tabIndex: -1, 'data-sought': sought ? true : undefined };
}
