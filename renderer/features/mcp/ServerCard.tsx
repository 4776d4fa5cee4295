import { ChevronRight, Ellipsis, LogOut, Pencil, RotateCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { openSettings, toastError } from '#renderer/store/layout.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Menu, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Switch } from '#renderer/ui/Switch.tsx';
import type { McpServerStatus } from '#shared/mcp.ts';
import { describeState } from './describe.ts';
import { ServerLog, ToolList } from './ServerDetails.tsx';

type Action = 'mcp.restart' | 'mcp.signIn' | 'mcp.cancelSignIn' | 'mcp.signOut' | 'mcp.remove';

export function ServerCard({ server, onEdit }: { server: McpServerStatus; onEdit: () => void }) {
  const { name, state, signIn } = server;
  const [isOpen, setOpen] = useState(false);
  const [isRemoving, setRemoving] = useState(false);
  const act = (action: Action) => () => void invoke(action, { name }).catch(toastError);
  const { text, tone } = describeState(server);
  const wantsSignIn = signIn === 'needed' || signIn === 'waiting';
  const failure = state === 'failed' && !wantsSignIn && server.error;
  const isUntrusted = state === 'untrusted';
  const showsPlace = server.startedOutside && (isOpen || failure);

  return (
    <li className="mcp-server" aria-label={name}>
      <div className="mcp-server-head">
        <button type="button" className="mcp-server-title" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <strong className="truncate">{name}</strong>
          <span className="mono faint truncate">{server.target}</span>
        </button>
        {server.scope === 'project' && <Badge>Project</Badge>}
        <Badge tone={tone}>{text}</Badge>
        {wantsSignIn && (
          <Button size="small" onClick={act(signIn === 'needed' ? 'mcp.signIn' : 'mcp.cancelSignIn')}>
            {signIn === 'needed' ? 'Sign in' : 'Cancel'}
          </Button>
        )}
        <Switch
          label={`Use ${name}`}
          checked={state !== 'disabled'}
          onChange={(enabled) => void invoke('mcp.setEnabled', { name, enabled }).catch(toastError)}
        />
        <Menu
          align="end"
          trigger={
            <Button variant="ghost" className="icon-button" icon={Ellipsis} aria-label={`Actions for ${name}`} />
          }
        >
          <MenuItem icon={Pencil} onSelect={onEdit}>
            Edit
          </MenuItem>
          <MenuItem icon={RotateCw} disabled={state === 'disabled'} onSelect={act('mcp.restart')}>
            Reconnect
          </MenuItem>
          {signIn === 'done' && (
            <MenuItem icon={LogOut} onSelect={act('mcp.signOut')}>
              Sign out
            </MenuItem>
          )}
          <MenuSeparator />
          <MenuItem icon={Trash2} danger onSelect={() => setRemoving(true)}>
            Remove
          </MenuItem>
        </Menu>
      </div>
      {(isOpen || failure || isUntrusted) && (
        <div className="mcp-server-body">
          {failure && (
            <Notice
              tone="danger"
              actions={
                <Button size="small" onClick={act('mcp.restart')}>
                  Try again
                </Button>
              }
            >
              {failure}
            </Notice>
          )}
          {(isUntrusted || showsPlace) && (
            <Notice
              actions={
                <Button size="small" onClick={() => openSettings('trust')}>
                  Review trust
                </Button>
              }
            >
              {isUntrusted ? server.error : 'It starts outside the project until you trust the project’s programs.'}
            </Notice>
          )}
          {isOpen && <ToolList server={server} />}
          <ServerLog server={server} />
        </div>
      )}
      {isRemoving && (
        <Dialog
          size="small"
          title={`Remove ${name}?`}
          description="Its entry is deleted from `crush.json`, with any keys in it. To keep them, turn the server off instead."
          onClose={() => setRemoving(false)}
          footer={
            <>
              <Button onClick={() => setRemoving(false)}>Cancel</Button>
              <Button variant="danger" onClick={() => (setRemoving(false), act('mcp.remove')())}>
                Remove
              </Button>
            </>
          }
        />
      )}
    </li>
  );
}
