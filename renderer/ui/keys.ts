import type { KeyboardEvent } from 'react';

export const isMac = navigator.userAgent.includes('Macintosh');

/** While an input method composes, its keys belong to it. */
export const isComposing = (event: KeyboardEvent): boolean => event.nativeEvent.isComposing;

const MAC_KEYS: Record<string, string> = { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥', Ctrl: '⌃', Enter: '↩' };

/** An Electron accelerator, such as `CmdOrCtrl+K`, as the platform writes it. */
export const shortcutLabel = (accelerator: string): string =>
  isMac
    ? accelerator
        .split('+')
        .map((key) => MAC_KEYS[key] ?? key)
        .join('')
    : accelerator.replace('CmdOrCtrl', 'Ctrl');

/** An accelerator as `aria-keyshortcuts` takes it. */
export const ariaShortcut = (accelerator: string): string =>
  accelerator.replace('CmdOrCtrl', isMac ? 'Meta' : 'Control').replace(/^Esc$/, 'Escape');

/** Knows accelerators of the form `CmdOrCtrl+[Shift+]Key`. */
export function matchesShortcut(event: globalThis.KeyboardEvent, accelerator?: string): boolean {
  if (event.altKey || event.metaKey !== isMac || event.ctrlKey === isMac) return false;
  // On some keyboard layouts `=` needs Shift, and on others `+` does.
  if (event.key === '+' || event.key === '=') return accelerator === 'CmdOrCtrl+=';
  return accelerator?.toLowerCase() === `cmdorctrl+${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`;
}
