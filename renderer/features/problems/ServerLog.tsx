import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import type { LspServerStatus } from '#shared/api/lsp.ts';
import { messageOf } from '#shared/text.ts';

const REFRESH_MS = 1000;

export function ServerLog({ server: { id, name }, onClose }: { server: LspServerStatus; onClose: () => void }) {
  const [log, setLog] = useState<string>();
  useEffect(() => {
    const read = () => void invoke('lsp.log', { id }).catch(messageOf).then(setLog);
    read();
    const timer = setInterval(read, REFRESH_MS);
    return () => clearInterval(timer);
  }, [id]);
  return (
    <Dialog title={`Log of ${name}`} size="large" onClose={onClose}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard. */}
      <div className="lsp-log" role="log" aria-label="Server log" tabIndex={0}>
        <pre className="mono">{log === '' ? 'The server has said nothing yet.' : log}</pre>
      </div>
    </Dialog>
  );
}
