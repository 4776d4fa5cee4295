import { ArrowDown, ArrowUp, GitBranch } from 'lucide-react';
import { useCallback, useState } from 'react';
import { useApp } from '#renderer/store/app.ts';
import { useCurrentChatId } from '#renderer/store/chats.ts';
import { useRepositoryRevision } from '#renderer/store/disk.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply } from '#renderer/store/use-reply.ts';
import { lazyPart } from '#renderer/ui/lazy.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import { StatusItem } from '#renderer/ui/StatusItem.tsx';

const BranchPicker = lazyPart(async () => (await import('./BranchPicker.tsx')).BranchPicker);

/** The branch of the chat on screen, with how far it is ahead of its upstream and behind it. */
export function BranchStatus() {
  const chatId = useCurrentChatId();
  const head = useApp((app) => app.branch);
  const revision = useRepositoryRevision(chatId);
  const [isOpen, setOpen] = useState(false);
  const { value } = useLastReply(
    useCallback(
      async () => ({ revision, status: head ? await invoke('git.status', { chatId }) : undefined }),
      [chatId, head, revision],
    ),
  );
  if (!head) return null;
  const { branch = head, upstream } = value?.status ?? {};
  const distance = upstream ? `, ${upstream.ahead} ahead of ${upstream.name} and ${upstream.behind} behind` : '';
  const label = `Git branch: ${branch}${distance}`;
  const trigger = (
    <StatusItem icon={GitBranch} tooltip={label} aria-label={label} className="status-branch">
      <span className="truncate">{branch}</span>
      {upstream && upstream.ahead > 0 && (
        <>
          <ArrowUp size={12} />
          {upstream.ahead}
        </>
      )}
      {upstream && upstream.behind > 0 && (
        <>
          <ArrowDown size={12} />
          {upstream.behind}
        </>
      )}
    </StatusItem>
  );
  return (
    <Popover
      trigger={trigger}
      label="Branches"
      side="top"
      className="branch-picker"
      open={isOpen}
      onOpenChange={setOpen}
    >
      <BranchPicker chatId={chatId} current={branch} onDone={() => setOpen(false)} />
    </Popover>
  );
}
