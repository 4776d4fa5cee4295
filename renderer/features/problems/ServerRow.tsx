import { Copy, RotateCw, ScrollText } from 'lucide-react';
import { invoke } from '#renderer/store/ipc.ts';
import { openSettings, toast, toastError } from '#renderer/store/layout.ts';
import { Dot } from '#renderer/ui/Badge.tsx';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import type { Tone } from '#renderer/ui/theme.ts';
import type { LspServerStatus } from '#shared/api/lsp.ts';

export const STATES: Record<LspServerStatus['state'], { words: string; tone: Tone }> = {
  starting: { words: 'starting', tone: 'accent' },
  running: { words: 'running', tone: 'success' },
  stopped: { words: 'stopped', tone: 'neutral' },
  failed: { words: 'failed', tone: 'danger' },
  missing: { words: 'not installed', tone: 'neutral' },
  untrusted: { words: 'waits for trust', tone: 'warning' },
};

interface ServerRowProps {
  server: LspServerStatus;
  /** Closes the popover that holds this row, before a dialog or Settings opens. */
  onLeave: () => void;
  onShowLog: () => void;
}

export function ServerRow({
  server: { id, name, folder, state, detail, install },
  onLeave,
  onShowLog,
}: ServerRowProps) {
  const restart = () => void invoke('lsp.restart', { id }).catch(toastError);
  const copy = (text: string) => void navigator.clipboard.writeText(text).then(() => toast('Copied'), toastError);
  const leaveFor = (show: () => void) => () => {
    onLeave();
    show();
  };
  return (
    <li className="lsp-server">
      <div className="lsp-server-line">
        <Dot tone={STATES[state].tone} />
        <strong className="truncate">{name}</strong>
        {folder !== '.' && <span className="mono faint truncate">{folder}</span>}
        <span className="muted">{STATES[state].words}</span>
        <span className="spacer" />
        {state === 'untrusted' && (
          <Button size="small" onClick={leaveFor(() => openSettings('trust'))}>
            Review trust
          </Button>
        )}
        {state === 'missing' && (
          <Button size="small" onClick={restart}>
            Look again
          </Button>
        )}
        {state !== 'untrusted' && state !== 'missing' && (
          <>
            <IconButton
              size="small"
              icon={ScrollText}
              label={`Show the log of ${name}`}
              onClick={leaveFor(onShowLog)}
            />
            <IconButton size="small" icon={RotateCw} label={`Restart ${name}`} onClick={restart} />
          </>
        )}
      </div>
      <p className="faint">{state === 'missing' && install ? 'To install it, run:' : detail}</p>
      {install && (
        <div className="lsp-install">
          <code className="mono">{install}</code>
          <IconButton size="small" icon={Copy} label="Copy the install command" onClick={() => copy(install)} />
        </div>
      )}
    </li>
  );
}
