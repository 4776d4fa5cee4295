import { type ReactNode, useState } from 'react';
import { reportRestore } from '#renderer/store/changes.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import type { ChangedFile } from '#shared/changes.ts';
import type { Source } from './use-shown-changes.ts';

export interface Revert {
  file: Pick<ChangedFile, 'path' | 'from' | 'revision' | 'status'>;
  /** Takes back only as much as leaves this. */
  text?: string;
  force?: boolean;
}

function describe({ file: { path, from, status }, force }: Revert, source: Source): string {
  if (force)
    return `\`${path}\` has been changed outside this chat, in a way that cannot be merged with this revert. You can undo it under History.`;
  if (status === 'added') return `Reverting \`${path}\` deletes it.`;
  const effect =
    'base' in source
      ? 'takes back all the changes shown, whoever made them. You can undo it under History'
      : 'takes back this chat’s changes, and keeps those that are known to be others’';
  return `Reverting \`${path}\` ${from ? `moves it back to \`${from}\`, and ` : ''}${effect}.`;
}

/** `revert` resolves to whether it was done. `ask` puts the question first. */
export function useRevert(source: Source): {
  revert: (how: Revert) => Promise<boolean>;
  ask: (how: Revert) => void;
  dialog: ReactNode;
} {
  const [question, ask] = useState<Revert>();
  const close = () => ask(undefined);

  async function revert(how: Revert): Promise<boolean> {
    close();
    const { chatId } = source;
    if (!chatId) return false;
    const { path, from, status, revision } = how.file;
    const request = { chatId, path, from, text: how.text };
    try {
      const restoreId = await ('base' in source
        ? invoke('git.revert', { ...request, base: source.base, status, revision })
        : invoke('changes.revert', { ...request, scope: source.scope, force: how.force }));
      if (restoreId === undefined) ask({ ...how, force: true });
      else reportRestore('Reverted.', { chatId, restoreId, restored: [], kept: [], failed: [] }, { offersUndo: true });
      return restoreId !== undefined;
    } catch (failure) {
      toastError(failure);
      return false;
    }
  }

  const dialog = question && (
    <Dialog
      size="small"
      title={question.force ? 'Overwrite the other changes?' : 'Revert this file?'}
      description={describe(question, source)}
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button variant={question.force ? 'danger' : 'primary'} onClick={() => void revert(question)}>
            {question.force ? 'Overwrite' : 'Revert'}
          </Button>
        </>
      }
    />
  );
  return { revert, ask, dialog };
}
