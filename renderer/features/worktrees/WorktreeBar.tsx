import {
  ArrowDownToLine,
  ChevronDown,
  Copy,
  FolderGit2,
  GitMerge,
  GitCommitHorizontal,
  GitPullRequestArrow,
  Trash2,
  Upload,
} from 'lucide-react';
import { useState } from 'react';
import { useIsBusy } from '#renderer/store/chats.ts';
import { openCommit } from '#renderer/store/commit.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toast, toastError } from '#renderer/store/layout.ts';
import { refreshWorktrees, transfer, useCurrentWorktree, useWorktrees } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import { ConflictDialog } from './ConflictDialog.tsx';
import { RemoveDialog } from './RemoveDialog.tsx';
import './worktrees.css';

/** In the chat's bar: the worktree's branch, and the ways to bring its work back. */
export function WorktreeBar({ chatId }: { chatId: string }) {
  const worktree = useCurrentWorktree();
  const conflicts = useWorktrees((worktrees) => worktrees.conflicts);
  const isBusy = useIsBusy();
  const [isRemoving, setRemoving] = useState(false);
  if (!worktree) return null;

  const push = async () =>
    toast(`Pushed \`${await invoke('worktree.push', { chatId })}\`.`, { tone: 'success', chatId });
  const trigger = (
    <Button
      variant="ghost"
      size="small"
      icon={FolderGit2}
      className="worktree-branch"
      aria-label={`Worktree: ${worktree.branch}`}
    >
      <span className="truncate">{worktree.branch}</span>
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} align="end" onOpenChange={(open) => open && refreshWorktrees()}>
        <MenuItem
          icon={ArrowDownToLine}
          disabled={isBusy}
          onSelect={() => void transfer('update', chatId).catch(toastError)}
        >
          Update from my folder
        </MenuItem>
        <MenuItem icon={GitCommitHorizontal} onSelect={() => void openCommit()}>
          Commit…
        </MenuItem>
        <MenuItem icon={Upload} onSelect={() => void push().catch(toastError)}>
          Push the branch
        </MenuItem>
        <MenuItem
          icon={GitPullRequestArrow}
          onSelect={() => void invoke('worktree.pullRequest', { chatId }).catch(toastError)}
        >
          Push and open a pull request
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Copy} onSelect={() => void navigator.clipboard.writeText(worktree.root).catch(toastError)}>
          Copy its path
        </MenuItem>
        <MenuItem
          icon={Trash2}
          danger
          disabled={isBusy || worktree.state === 'removed'}
          onSelect={() => setRemoving(true)}
        >
          Remove the worktree…
        </MenuItem>
      </Menu>
      <Button
        size="small"
        icon={GitMerge}
        disabled={isBusy}
        onClick={() => void transfer('apply', chatId).catch(toastError)}
      >
        Apply
      </Button>
      {conflicts?.chatId === chatId && <ConflictDialog {...conflicts} />}
      {isRemoving && <RemoveDialog worktree={worktree} onClose={() => setRemoving(false)} />}
    </>
  );
}
