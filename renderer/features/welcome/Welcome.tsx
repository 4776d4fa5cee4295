import { Folder, FolderOpen, X } from 'lucide-react';
import { openFolder, useApp } from '#renderer/store/app.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { Logo } from '#renderer/ui/Logo.tsx';
import { COMMANDS } from '#shared/commands.ts';
import './welcome.css';

export function Welcome() {
  const recents = useApp((app) => app.recents);
  return (
    <main className="welcome">
      <div className="welcome-card">
        <Logo size={44} />
        <h1>Lathe</h1>
        <p className="muted">
          A coding agent that shows each change before it lands, says why each action was allowed, and can take any turn
          back.
        </p>
        <div className="welcome-open">
          <Button variant="primary" icon={FolderOpen} onClick={() => openFolder()}>
            Open folder…
          </Button>
          <Kbd keys={COMMANDS['open-folder'].shortcut ?? ''} />
        </div>
        {recents.length > 0 && <h2>Recent</h2>}
        <ul aria-label="Recent folders">
          {recents.map(({ path, name, label }) => (
            <li key={path}>
              <button type="button" className="welcome-recent" onClick={() => openFolder(path)}>
                <Folder className="faint" />
                <span className="truncate">{name}</span>
                <span className="truncate faint spacer">{label}</span>
              </button>
              <IconButton
                size="small"
                icon={X}
                label={`Remove ${name} from the list`}
                singleClick
                onClick={() => void invoke('app.forgetFolder', { path }).catch(toastError)}
              />
            </li>
          ))}
        </ul>
      </div>
    </main>
  );
}
