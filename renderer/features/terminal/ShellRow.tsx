import { SquareTerminal, X } from 'lucide-react';
import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { goToTerminal } from '#renderer/store/shell.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { focusSoon } from '#renderer/ui/focus.ts';
import type { OwnShellSummary } from '#shared/api/shell.ts';
import { shellName } from './OwnShell.tsx';

export function ShellRow({ shell, isShown }: { shell: OwnShellSummary; isShown: boolean }) {
  const [isAsking, setAsking] = useState(false);
  function close(): void {
    setAsking(false);
    invoke('shell.closeOwn', { shellId: shell.id }).then(() => focusSoon('.terminal-tab textarea'), toastError);
  }
  const footer = (
    <>
      <Button onClick={() => setAsking(false)}>Cancel</Button>
      <Button variant="danger" onClick={close}>
        Close shell
      </Button>
    </>
  );
  return (
    <li className="job-row">
      <button type="button" aria-current={isShown} onClick={() => goToTerminal(shell.id)}>
        <SquareTerminal />
        <span className="spacer truncate">{shellName(shell)}</span>
        <span className="job-state">{shell.hasEnded ? 'Ended' : shell.program}</span>
      </button>
      <IconButton
        singleClick
        icon={X}
        size="small"
        label={`Close ${shellName(shell).toLowerCase()}`}
        onClick={() => (shell.program ? setAsking(true) : close())}
      />
      {isAsking && (
        <Dialog
          size="small"
          title="Close this shell?"
          description={`That ends \`${shell.program ?? 'the shell'}\`, which is still running.`}
          footer={footer}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
