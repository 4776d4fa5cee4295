import { ClipboardPaste, Plug, Plus } from 'lucide-react';
import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { openSettings, toastError } from '#renderer/store/layout.ts';
import { useMcpServers } from '#renderer/store/mcp.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { SettingsSection } from '#renderer/ui/Settings.tsx';
import type { McpDraft } from '#shared/api/mcp.ts';
import { PasteDialog } from './PasteDialog.tsx';
import { ServerCard } from './ServerCard.tsx';
import { ServerDialog } from './ServerDialog.tsx';
import './mcp.css';

export function McpSettings() {
  const servers = useMcpServers();
  const [untrusted, setUntrusted] = useState<string[]>([]);
  const [dialog, setDialog] = useState<'add' | 'paste' | McpDraft>();
  const close = () => setDialog(undefined);
  useEffect(() => {
    if (servers) invoke('mcp.untrusted').then(setUntrusted, toastError);
  }, [servers]);

  return (
    <SettingsSection
      title="Servers"
      description="They give the model more tools. Each call asks first, unless a rule allows it."
      actions={
        <>
          <Button icon={ClipboardPaste} onClick={() => setDialog('paste')}>
            Paste JSON
          </Button>
          <Button icon={Plus} onClick={() => setDialog('add')}>
            Add server
          </Button>
        </>
      }
    >
      {untrusted.length > 0 && (
        <Notice
          tone="warning"
          actions={
            <Button size="small" onClick={() => openSettings('trust')}>
              Review
            </Button>
          }
        >
          <span>This project&rsquo;s settings for {untrusted.join(', ')} wait for your trust.</span>
        </Notice>
      )}
      {!servers ? (
        <Loading />
      ) : servers.length === 0 ? (
        <EmptyState
          icon={Plug}
          title="No MCP servers yet"
          description="Add one, or paste the `mcpServers` JSON from its README."
        />
      ) : (
        <ul className="mcp-servers">
          {servers.map((server) => (
            <ServerCard
              key={server.name}
              server={server}
              onEdit={() => void invoke('mcp.draft', { name: server.name }).then(setDialog, toastError)}
            />
          ))}
        </ul>
      )}
      {dialog === 'paste' ? (
        <PasteDialog onClose={close} />
      ) : (
        dialog && <ServerDialog saved={dialog === 'add' ? undefined : dialog} onClose={close} />
      )}
    </SettingsSection>
  );
}
