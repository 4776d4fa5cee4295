export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export const isDark = (): boolean => darkScheme.matches;

/** Returns the function that stops listening. */
export function onThemeChange(listener: () => void): () => void {
  darkScheme.addEventListener('change', listener);
  return () => darkScheme.removeEventListener('change', listener);
}

export const readToken = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** `readColor('syntax-keyword')` is `#rrggbb` or `#rrggbbaa`, even where the build shortened it. */
export function readColor(name: string): string {
  const color = readToken(name);
  return color.length > 5 ? color : color.replace(/\w/g, '$&$&');
}
