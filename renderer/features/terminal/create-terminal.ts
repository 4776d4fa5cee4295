import { WebLinksAddon } from '@xterm/addon-web-links';
import { type ITheme, Terminal } from '@xterm/xterm';
import { toastError } from '#renderer/store/layout.ts';
import { isMac } from '#renderer/ui/keys.ts';
import { readColor, readToken } from '#renderer/ui/theme.ts';
import { linkFiles } from './file-links.ts';
import '@xterm/xterm/css/xterm.css';

const COLORS = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

export function terminalTheme(): ITheme {
  const palette = COLORS.flatMap((name) => [
    [name.toLowerCase(), readColor(`ansi-${name.toLowerCase()}`)] as const,
    [`bright${name}`, readColor(`ansi-bright-${name.toLowerCase()}`)] as const,
  ]);
  return {
    ...Object.fromEntries(palette),
    background: readColor('bg-inset'),
    foreground: readColor('text'),
    cursor: readColor('text'),
    cursorAccent: readColor('bg-inset'),
    selectionBackground: readColor('selection'),
    scrollbarSliderBackground: readColor('scrollbar'),
    overviewRulerBorder: readColor('bg-inset'),
  };
}

/** Returns false for a key that the window handles, rather than the program. */
function isForProgram(terminal: Terminal, event: KeyboardEvent, isOwnShell: boolean): boolean {
  if (event.key === 'Tab') return isOwnShell && !event.shiftKey;
  if (isMac || !event.ctrlKey || event.altKey) return true;
  const key = event.key.toLowerCase();
  if (key === 'c' && (event.shiftKey || terminal.hasSelection())) {
    event.preventDefault();
    if (terminal.hasSelection()) navigator.clipboard.writeText(terminal.getSelection()).catch(toastError);
    terminal.clearSelection();
    return false;
  }
  // A shell clears its screen with it. Elsewhere it leads to the composer, or the message would go to the command.
  if (key === 'l' && !event.shiftKey) return isOwnShell;
  // Paste, the tabs of the side panel, zoom and the next chat.
  return !/^([v\d.,=-]|page(up|down))$/.test(key);
}

export function createTerminal({ isOwnShell }: { isOwnShell: boolean }): Terminal {
  const open = (_: MouseEvent, url: string) => void window.open(url);
  const terminal = new Terminal({
    fontFamily: readToken('font-mono'),
    fontSize: Number.parseFloat(readToken('text-sm')),
    lineHeight: 1.2,
    theme: terminalTheme(),
    minimumContrastRatio: 4.5,
    scrollback: 5000,
    cursorInactiveStyle: isOwnShell ? 'outline' : 'none',
    overviewRuler: { width: 8 },
    linkHandler: {
      activate: open,
      // A program can print a link whose text differs from its address.
      hover: (_, url) => terminal.element?.setAttribute('title', url),
      leave: () => terminal.element?.removeAttribute('title'),
    },
  });
  terminal.loadAddon(new WebLinksAddon(open));
  linkFiles(terminal);
  terminal.attachCustomKeyEventHandler((event) => isForProgram(terminal, event, isOwnShell));
  return terminal;
}
