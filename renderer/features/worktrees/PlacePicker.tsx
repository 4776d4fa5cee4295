import { ChevronDown, Folder, FolderGit2, GitBranch } from 'lucide-react';
import { useState } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { chooseWorktree } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuGroup, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import type { WorktreeOptions } from '#shared/api/worktrees.ts';

/** Where a new chat will work. */
export function PlacePicker() {
  const chosen = useChats((chats) => chats.newWorktree);
  const [options, setOptions] = useState<WorktreeOptions>();
  const title = chosen ? (chosen.from ? `Worktree from ${chosen.from}` : 'Worktree') : 'This folder';
  const trigger = (
    <Button variant="ghost" size="small" icon={chosen ? FolderGit2 : Folder} aria-label={`Works in: ${title}`}>
      <span className="truncate">{title}</span>
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <Menu
      trigger={trigger}
      side="top"
      onOpenChange={(open) => open && void invoke('worktrees.options').then(setOptions, toastError)}
    >
      <MenuItem
        icon={Folder}
        description="Works on your own files."
        checked={!chosen}
        onSelect={() => chooseWorktree(undefined)}
      >
        This folder
      </MenuItem>
      <MenuItem
        icon={FolderGit2}
        description={
          options?.obstacle ? `Unavailable. ${options.obstacle}` : 'Works on a copy. You apply what you want to keep.'
        }
        checked={chosen !== undefined && !chosen.from}
        disabled={!options || options.obstacle !== undefined}
        onSelect={() => chooseWorktree({})}
      >
        Worktree
      </MenuItem>
      {options && options.branches.length > 0 && (
        <>
          <MenuSeparator />
          <MenuGroup label="Worktree from a branch">
            {options.branches.map((from) => (
              <MenuItem
                key={from}
                icon={GitBranch}
                checked={chosen?.from === from}
                onSelect={() => chooseWorktree({ from })}
              >
                {from}
              </MenuItem>
            ))}
          </MenuGroup>
        </>
      )}
    </Menu>
  );
}
