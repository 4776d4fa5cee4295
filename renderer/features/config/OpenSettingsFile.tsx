import { FileBraces } from 'lucide-react';
import { useConfigStatus } from '#renderer/store/config.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { openSettingsFile } from './open-file.ts';

export function OpenSettingsFile() {
  const status = useConfigStatus();
  if (!status) return null;
  const trigger = (
    <Button variant="ghost" icon={FileBraces}>
      <span>Open crush.json</span>
    </Button>
  );
  return (
    <Menu side="top" trigger={trigger}>
      <MenuItem description="For this project only" onSelect={() => openSettingsFile(status.files.project, status)}>
        The project’s
      </MenuItem>
      <MenuItem
        description="For all projects. Opens in your editor"
        onSelect={() => openSettingsFile(status.files.user, status)}
      >
        Your own
      </MenuItem>
    </Menu>
  );
}
