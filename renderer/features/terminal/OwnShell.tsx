import { SquareTerminal } from 'lucide-react';
import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { messageOf } from '#shared/text.ts';
import { TerminalView } from './TerminalView.tsx';

type State = { shellId: string; hasEnded?: boolean } | { error: string };

const openShell = (): Promise<State> =>
  invoke('shell.openOwn').then(
    (shellId) => ({ shellId }),
    (error: unknown) => ({ error: messageOf(error) }),
  );

/** The user's interactive shell. It runs on while the tab is hidden. */
export function OwnShell() {
  const [state, setState] = useState<State>();
  const [wasAsked, setWasAsked] = useState(false);
  useEffect(() => void openShell().then(setState), []);

  function restart(): void {
    setWasAsked(true);
    void openShell().then(setState);
  }

  if (!state) return <Loading />;
  if ('error' in state) {
    return (
      <EmptyState icon={SquareTerminal} title="The shell did not start" description={state.error}>
        <Button onClick={restart}>Try again</Button>
      </EmptyState>
    );
  }
  const { shellId, hasEnded } = state;
  return (
    <>
      <TerminalView
        shellId={shellId}
        kind="own"
        label="Your shell. Shift+Tab leaves it."
        takesFocus={wasAsked}
        onEnd={() => setState({ shellId, hasEnded: true })}
      />
      <div className="terminal-footer faint">
        <span className="spacer truncate">
          {hasEnded ? 'The shell has ended.' : 'The model does not see this shell. Shift+Tab leaves it.'}
        </span>
        {hasEnded && (
          <Button size="small" onClick={restart}>
            New shell
          </Button>
        )}
      </div>
    </>
  );
}
