import { useState } from 'react';
import { UnappliedWork } from '#renderer/editor/UnappliedWork.tsx';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import type { WorktreeSummary } from '#shared/api/worktrees.ts';

const STEPS = {
  remove: {
    title: 'Remove this worktree?',
    description:
      'Its folder is deleted. Its work and its branch are kept, and you can bring it back from the chat or from Settings.',
    button: 'Remove',
  },
  forget: {
    title: 'Delete this worktree for good?',
    description:
      'What was not applied or committed is lost, and its chat cannot go on. Its branch stays if it has commits.',
    button: 'Delete for good',
  },
};

/** Removes a worktree or, if it is removed already, deletes what is kept of it. */
export function RemoveDialog({
  worktree: { root, state },
  onClose,
}: {
  worktree: WorktreeSummary;
  onClose: () => void;
}) {
  const [step] = useState<keyof typeof STEPS>(state === 'removed' ? 'forget' : 'remove');
  const [isWorking, setWorking] = useState(false);
  const { title, description, button } = STEPS[step];
  function confirm(): void {
    setWorking(true);
    void invoke(`worktree.${step}`, { root }).catch(toastError).finally(onClose);
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" busy={isWorking} onClick={confirm}>
        {button}
      </Button>
    </>
  );
  return (
    <Dialog title={title} description={description} footer={footer} onClose={onClose}>
      <UnappliedWork root={root} />
    </Dialog>
  );
}
