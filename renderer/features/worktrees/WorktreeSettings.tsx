import { useCallback, useEffect, useState } from 'react';
import { goToChat } from '#renderer/store/commands.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { refreshWorktrees, useWorktrees } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import type { WorktreeSummary } from '#shared/api/worktrees.ts';
import { formatBytes } from '#shared/text.ts';
import { RemoveDialog } from './RemoveDialog.tsx';

function WorktreeRow({ worktree, onRemove }: { worktree: WorktreeSummary; onRemove: () => void }) {
  const { root, title, branch, state, chatId } = worktree;
  const { value: size } = useReply(useCallback(() => invoke('worktree.size', { root }), [root]));
  const [isRestoring, setRestoring] = useState(false);
  function restore(): void {
    setRestoring(true);
    void invoke('worktree.restore', { root })
      .then(goToChat, toastError)
      .finally(() => setRestoring(false));
  }
  const facts = [
    `\`${branch}\``,
    state === 'missing' && 'its folder is gone',
    !chatId && 'its chat is deleted',
    size === undefined ? 'measuring…' : size > 0 && formatBytes(size),
  ];
  return (
    <SettingsRow label={<span className="truncate">{title}</span>} description={facts.filter(Boolean).join(' · ')}>
      {chatId && state !== 'removed' && state !== 'missing' ? (
        <Button onClick={() => goToChat(chatId)}>Open chat</Button>
      ) : (
        <Button busy={isRestoring} onClick={restore}>
          Bring back
        </Button>
      )}
      <Button onClick={onRemove}>{state === 'removed' ? 'Delete…' : 'Remove…'}</Button>
    </SettingsRow>
  );
}

export function WorktreeSettings() {
  const list = useWorktrees((worktrees) => worktrees.list);
  const [removing, setRemoving] = useState<WorktreeSummary>();
  useEffect(refreshWorktrees, []);
  const { present = [], removed = [] } = Object.groupBy(list, ({ state }) => (state === 'removed' ? state : 'present'));
  const rowOf = (worktree: WorktreeSummary) => (
    <WorktreeRow key={worktree.root} worktree={worktree} onRemove={() => setRemoving(worktree)} />
  );
  return (
    <>
      <SettingsSection
        title="On disk"
        description="Each is a copy of the project, on a branch of its own, that one chat works in. Removing one frees its space and keeps its work."
      >
        {present.map(rowOf)}
        {present.length === 0 && (
          <SettingsRow label="No worktrees" description="Pick “Worktree” below the message box of a new chat." />
        )}
      </SettingsSection>
      {removed.length > 0 && (
        <SettingsSection title="Removed" description="Their work is kept until you delete it.">
          {removed.map(rowOf)}
        </SettingsSection>
      )}
      {removing && <RemoveDialog worktree={removing} onClose={() => setRemoving(undefined)} />}
    </>
  );
}
