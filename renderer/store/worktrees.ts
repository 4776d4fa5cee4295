import { create } from 'zustand';
import type { Conflict, Direction, Side, WorktreeSummary } from '#shared/api/worktrees.ts';
import { countOf } from '#shared/text.ts';
import { undoRestore } from './changes.ts';
import { useChats } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { toast, toastError } from './layout.ts';
import { useLsp } from './lsp.ts';

export interface Conflicts {
  chatId: string;
  direction: Direction;
  files: Conflict[];
  /** What the user chose for earlier conflicts, before these arose. */
  sides: Record<string, Side>;
}

interface Worktrees {
  list: WorktreeSummary[];
  /** Those of the latest apply or update, while they wait for the user. */
  conflicts?: Conflicts;
  /** The failed command whose output the user has closed. */
  closedJobId?: string;
}

const WORDS = {
  apply: {
    nothing: 'There is nothing to apply. To apply the same work again, first undo it under History, in Changes.',
    done: 'Applied',
  },
  update: { nothing: 'The worktree has all of your changes already.', done: 'Updated' },
};

export const useWorktrees = create<Worktrees>(() => ({ list: [] }));

/** The root of the current chat's worktree, if it has one. */
export const currentWorktreeRoot = ({ list, currentId } = useChats.getState()): string | undefined =>
  list?.find(({ id }) => id === currentId)?.workspace;

export const useWorktreeRoot = (): string | undefined => useChats(currentWorktreeRoot);

export function useCurrentWorktree(): WorktreeSummary | undefined {
  const root = useWorktreeRoot();
  return useWorktrees(({ list }) => list.find((worktree) => worktree.root === root));
}

export const refreshWorktrees = (): void =>
  void invoke('worktrees.list').then((list) => useWorktrees.setState({ list }), toastError);

/** Where new chats start. The choice of a worktree is remembered, and that of a branch is not. */
export function chooseWorktree(newWorktree: { from?: string } | undefined): void {
  useChats.setState({ newWorktree });
  invoke('worktrees.preferred', { value: newWorktree !== undefined }).catch(toastError);
}

export async function transfer(direction: Direction, chatId: string, sides: Record<string, Side> = {}): Promise<void> {
  const { conflicts, files, restoreId, isDeclined } = await invoke(`worktree.${direction}`, { chatId, sides });
  if (conflicts.length > 0) return useWorktrees.setState({ conflicts: { chatId, direction, files: conflicts, sides } });
  if (isDeclined) return;
  if (!restoreId) return toast(WORDS[direction].nothing, { chatId });
  const action = { label: 'Undo', run: () => undoRestore(restoreId) };
  toast(`${WORDS[direction].done} ${countOf(files.length, 'file')}.`, { tone: 'success', action, chatId });
}

/** Has the terminal, the problems and the servers follow the chat on screen. `onShown` hears of each move. */
export async function connectWorktrees(onShown: () => void): Promise<void> {
  on('worktrees.changed', (list) => useWorktrees.setState({ list }));
  // A page that was reloaded cannot know what the engine shows.
  let shown: string | undefined | null = null;
  const follow = () => {
    const { list, currentId } = useChats.getState();
    const chat = list?.find(({ id }) => id === currentId);
    if (chat?.workspace === shown) return;
    shown = chat?.workspace;
    useLsp.setState({ gap: undefined, project: undefined });
    invoke('workspace.show', { chatId: chat?.id }).then(onShown, toastError);
    refreshWorktrees();
  };
  useChats.subscribe(follow);
  follow();
  if (await invoke('worktrees.preferred', {})) useChats.setState({ newWorktree: {} });
}
