import { type ComponentType, useCallback } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useShell } from '#renderer/store/shell.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { chooseWorktree, useCurrentWorktree, useWorktrees } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { WorktreeSummary } from '#shared/api/worktrees.ts';
import './worktrees.css';

type Terminal = ComponentType<{ shellId: string }>;

const GONE = {
  removed: 'This chat’s worktree has been removed. Its work is kept.',
  missing: 'This chat’s worktree has been deleted. Its work is kept as the last turn left it.',
};

const Progress = ({ text }: { text: string }) => (
  <output className="worktree-progress">
    <Spinner size={12} />
    {text}
  </output>
);

function Suggestion({ title }: { title: string }) {
  const { value: options } = useReply(useCallback(() => invoke('worktrees.options'), []));
  const action = options && !options.obstacle && (
    <Button size="small" onClick={() => chooseWorktree({})}>
      Use a worktree
    </Button>
  );
  return (
    <Notice
      actions={action}
    >{`“${title}” is working in this folder, so the two chats could get in each other’s way.`}</Notice>
  );
}

/** A command of Lathe's own, such as the set-up or a push. One that failed stays until it is closed. */
function Job({ job, CommandTerminal }: { job: NonNullable<WorktreeSummary['job']>; CommandTerminal: Terminal }) {
  const isClosed = useWorktrees(({ closedJobId }) => closedJobId === job.shellId);
  const summary = useShell(({ jobs }) => jobs?.find(({ id }) => id === job.shellId));
  if (isClosed || !summary) return null;
  return (
    <section className="worktree-job" aria-label={job.title}>
      <header>
        <span className="truncate spacer">{job.title}</span>
        {summary.endedAt !== undefined && (
          <Button variant="ghost" size="small" onClick={() => useWorktrees.setState({ closedJobId: job.shellId })}>
            Close
          </Button>
        )}
      </header>
      <CommandTerminal shellId={job.shellId} />
    </section>
  );
}

/** Above the composer: what is going on with the chat's worktree, or why a new chat might want one. */
export function WorktreeNotices({ CommandTerminal }: { CommandTerminal: Terminal }) {
  const worktree = useCurrentWorktree();
  const isMaking = useChats(({ currentId, isCreating, newWorktree }) =>
    Boolean(!currentId && isCreating && newWorktree),
  );
  const busyTitle = useChats(({ currentId, newWorktree, list }) =>
    currentId || newWorktree ? undefined : list?.find((chat) => chat.activity !== 'idle' && !chat.workspace)?.title,
  );
  if (isMaking) return <Progress text="Making the worktree…" />;
  if (!worktree) return busyTitle && <Suggestion title={busyTitle} />;
  const { root, state, job } = worktree;
  if (state === 'removed' || state === 'missing') {
    const action = (
      <Button size="small" onClick={() => void invoke('worktree.restore', { root }).catch(toastError)}>
        Bring back
      </Button>
    );
    return <Notice actions={action}>{GONE[state]}</Notice>;
  }
  if (job) return <Job job={job} CommandTerminal={CommandTerminal} />;
  return worktree.isPreparing && <Progress text="Copying dependencies. The model can read meanwhile." />;
}
