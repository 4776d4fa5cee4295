import { Plus, SquareTerminal } from 'lucide-react';
import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { openShell } from '#renderer/store/shell.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import type { OwnShellSummary } from '#shared/api/shell.ts';
import { messageOf } from '#shared/text.ts';
import { TerminalView } from './TerminalView.tsx';

export const shellName = ({ number }: OwnShellSummary): string => (number > 1 ? `Your shell ${number}` : 'Your shell');

/** Starts the first shell, when the tab has none to show. */
function FirstShell() {
  const [error, setError] = useState<string>();
  useEffect(() => {
    invoke('shell.openOwn', { unlessOpen: true }).catch((cause: unknown) => setError(messageOf(cause)));
  }, []);
  if (!error) return <Loading />;
  return (
    <EmptyState icon={SquareTerminal} title="The shell did not start" description={error}>
      <Button onClick={() => void openShell()}>Try again</Button>
    </EmptyState>
  );
}

/** One of the user's interactive shells. It runs on while it is hidden. */
export function OwnShell({ shell }: { shell?: OwnShellSummary }) {
  if (!shell) return <FirstShell />;
  return (
    <>
      <TerminalView key={shell.id} shellId={shell.id} kind="own" label={`${shellName(shell)}. Shift+Tab leaves it.`} />
      <div className="terminal-footer faint">
        <span className="spacer truncate">
          {shell.hasEnded ? 'The shell has ended.' : 'The model does not see this shell. Shift+Tab leaves it.'}
        </span>
        <Button singleClick variant="ghost" size="small" icon={Plus} onClick={() => void openShell()}>
          New shell
        </Button>
      </div>
    </>
  );
}
