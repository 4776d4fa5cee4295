// Opens Settings at the rule, grant or tool that allowed or refused a call.
import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import { openSettings, type SettingsPage, useLayout } from './layout.ts';

export const BANS_TARGET = 'bans';

/** The rule, grant or tool that Settings should bring into view. */
export const useSettingsTarget = create<{ id?: string }>(() => ({}));

export const clearSettingsTarget = (): void => useSettingsTarget.setState({ id: undefined });

useLayout.subscribe((now, before) => now.settingsPage !== before.settingsPage && clearSettingsTarget());

export function showSetting(page: SettingsPage, id?: string): void {
  openSettings(page);
  useSettingsTarget.setState({ id });
}

/** Props for a row of Settings. When its id is the target, it is scrolled to, focused and marked. */
export function useTargetProps(id: string) {
  // The state is a new object each time, so asking for the same target twice scrolls twice.
  const target = useSettingsTarget((state) => state.id === id && state);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!target) return;
    ref.current?.scrollIntoView({ block: 'center' });
    ref.current?.focus({ preventScroll: true });
  }, [target]);
  return { ref, tabIndex: -1, 'data-target': target ? true : undefined };
}
