import { Braces, ListChecks } from 'lucide-react';
import { useEffect, useState } from 'react';
import { openTab } from '#renderer/store/layout.ts';
import { connectLsp, useLsp } from '#renderer/store/lsp.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import { StatusItem } from '#renderer/ui/StatusItem.tsx';
import type { LspServerStatus } from '#shared/api/lsp.ts';
import { ServerLog } from './ServerLog.tsx';
import { ServerRow, STATES } from './ServerRow.tsx';
import './lsp-status.css';

const BY_URGENCY: LspServerStatus['state'][] = ['failed', 'untrusted', 'missing', 'starting'];

export function LspStatus() {
  const servers = useLsp((state) => state.servers);
  const [isOpen, setOpen] = useState(false);
  const [logged, setLogged] = useState<LspServerStatus>();
  useEffect(() => connectLsp(), []);
  if (servers.length === 0) return null;

  const [notable] = BY_URGENCY.flatMap((state) => servers.filter((server) => server.state === state));
  const names = [...new Set(servers.map(({ name }) => name))];
  const summary = notable
    ? `${notable.name} ${STATES[notable.state].words}`
    : names.length > 2
      ? names.length
      : names.join(', ');
  const showProblems = () => {
    setOpen(false);
    openTab('problems');
  };
  return (
    <>
      <Popover
        label="Language servers"
        side="top"
        className="lsp-servers"
        open={isOpen}
        onOpenChange={setOpen}
        trigger={
          <StatusItem icon={Braces} tone={notable?.state === 'failed' ? 'warning' : 'neutral'}>
            LSP {summary}
          </StatusItem>
        }
      >
        <ul>
          {servers.map((server) => (
            <ServerRow
              key={server.id}
              server={server}
              onLeave={() => setOpen(false)}
              onShowLog={() => setLogged(server)}
            />
          ))}
        </ul>
        <footer>
          <Button size="small" variant="ghost" icon={ListChecks} onClick={showProblems}>
            Show problems
          </Button>
        </footer>
      </Popover>
      {logged && <ServerLog server={logged} onClose={() => setLogged(undefined)} />}
    </>
  );
}
