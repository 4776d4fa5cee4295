import { ChevronDown, Folder, FolderOpen } from 'lucide-react';
import { openFolder, useApp } from '#renderer/store/app.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Logo } from '#renderer/ui/Logo.tsx';
import { Menu, MenuGroup, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import { COMMANDS } from '#shared/commands.ts';

export function ProjectMenu() {
  const folder = useApp((app) => app.folder);
  const recents = useApp((app) => app.recents);
  const trigger = (
    <Button variant="ghost" className="project-button" aria-label={`Project: ${folder?.name}`}>
      <Logo size={18} />
      <span className="truncate">{folder?.name}</span>
      <ChevronDown size={12} className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuGroup label="Recent folders">
        {recents.map(({ path, name, label }) => (
          <MenuItem
            key={path}
            icon={Folder}
            description={label}
            checked={path === folder?.path}
            onSelect={() => openFolder(path)}
          >
            {name}
          </MenuItem>
        ))}
      </MenuGroup>
      <MenuSeparator />
      <MenuItem icon={FolderOpen} shortcut={COMMANDS['open-folder'].shortcut} onSelect={() => openFolder()}>
        Open folder…
      </MenuItem>
    </Menu>
  );
}
