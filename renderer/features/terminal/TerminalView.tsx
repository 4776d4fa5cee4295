import { FitAddon } from '@xterm/addon-fit';
import type { Terminal } from '@xterm/xterm';
import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useShell } from '#renderer/store/shell.ts';
import { onThemeChange } from '#renderer/ui/theme.ts';
import { MIN_COMMAND_COLUMNS, TERMINAL_SIZE } from '#shared/terminal-size.ts';
import { connectTerminal } from './connect-terminal.ts';
import { createTerminal, terminalTheme } from './create-terminal.ts';
import { offerOutput } from './offer-output.ts';

/** A replay comes in pieces, and is over after a pause this long. */
const REPLAY_PAUSE_MS = 200;

interface TerminalViewProps {
  shellId: string;
  label: string;
  /** `inline` is as tall as its text, up to a screenful. The others fill their container. */
  kind: 'inline' | 'job' | 'own';
}

function usedHeight({ buffer: { active }, rows, element }: Terminal): number {
  let used = rows;
  if (active.type === 'normal' && active.baseY === 0) {
    while (used > 1 && !active.getLine(used - 1)?.translateToString(true)) used--;
  }
  return ((element?.querySelector('.xterm-screen')?.clientHeight ?? 0) * used) / rows;
}

export function TerminalView({ shellId, label, kind }: TerminalViewProps) {
  const frame = useRef<HTMLDivElement>(null);
  // If the view were narrower than the program's terminal, each frame of a progress bar would wrap and stay.
  const { minColumns, firstColumns } = useMemo(() => {
    const job = useShell.getState().jobs?.find(({ id }) => id === shellId);
    const firstColumns = job?.columns ?? 0;
    return { firstColumns, minColumns: kind === 'own' ? 0 : job?.endedAt ? firstColumns : MIN_COMMAND_COLUMNS };
  }, [shellId, kind]);
  const opened = useEffectEvent((terminal: Terminal) => {
    terminal.textarea?.setAttribute('aria-label', label);
  });

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const terminal = createTerminal({ isOwnShell: kind === 'own' });
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(element);
    offerOutput(terminal, element);
    opened(terminal);

    const fitHeight = () => kind === 'inline' && element.style.setProperty('height', `${usedHeight(terminal)}px`);
    // What was printed before this view opened is drawn at the width that it was printed for.
    let replayColumns = firstColumns;
    let sent = '';
    const resize = () => {
      const room = fit.proposeDimensions();
      if (!room?.cols || element.clientWidth === 0) return;
      const columns = Math.min(Math.max(room.cols, minColumns), 1000);
      const size = { columns, rows: kind === 'inline' ? TERMINAL_SIZE.rows : room.rows };
      terminal.resize(Math.max(columns, replayColumns), size.rows);
      if (sent === JSON.stringify(size)) return;
      sent = JSON.stringify(size);
      invoke('shell.resize', { shellId, ...size }).catch(toastError);
    };
    resize();
    const observer = new ResizeObserver(resize);
    observer.observe(element);
    terminal.onRender(fitHeight);
    terminal.onWriteParsed(fitHeight);
    let replayTimer: number | undefined;
    terminal.onWriteParsed(() => {
      if (replayColumns === 0) return;
      clearTimeout(replayTimer);
      replayTimer = setTimeout(() => {
        replayColumns = 0;
        resize();
      }, REPLAY_PAUSE_MS);
    });
    const stopTheming = onThemeChange(() => (terminal.options.theme = terminalTheme()));

    const closing = new AbortController();
    // The margin around the text belongs to the terminal too.
    element.parentElement?.addEventListener('click', () => terminal.focus(), { signal: closing.signal });
    connectTerminal(terminal, { shellId, answers: kind === 'own', signal: closing.signal }).catch(toastError);
    return () => {
      closing.abort();
      clearTimeout(replayTimer);
      observer.disconnect();
      stopTheming();
      terminal.dispose();
    };
  }, [shellId, kind, minColumns, firstColumns]);

  return (
    <div className="terminal-view" data-kind={kind} data-shell={shellId}>
      <div ref={frame} className="terminal-frame" style={{ minWidth: `${minColumns}ch` }} />
    </div>
  );
}
