import { useCallback, useRef } from 'react';
import type { DiffSlot, HunkChoice } from '#renderer/editor/diff-props.ts';
import { DiffView } from '#renderer/editor/DiffView.tsx';
import { chooseForCommit, type CommitChoice } from '#renderer/store/commit.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply } from '#renderer/store/use-reply.ts';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { ChangedFile } from '#shared/changes.ts';
import type { Revert } from './use-revert.tsx';
import type { Source } from './use-shown-changes.ts';

interface Props {
  source: Source;
  file: ChangedFile;
  slot: DiffSlot;
  commentScope: string;
  /** Given while a commit is being put together. */
  commit?: { choice?: CommitChoice };
  onRevert: (how: Revert) => Promise<boolean>;
}

export function ChangedFileDiff({ source, file, slot, commentScope, commit, onRevert }: Props) {
  const { path, from, status, revision } = file;
  const { chatId } = source;
  const base = 'base' in source ? source.base : undefined;
  const { turnId, callId } = 'scope' in source ? source.scope : {};
  const { value: loaded, error } = useLastReply(
    useCallback(async () => {
      const sides = await (base
        ? invoke('git.sides', { chatId, base, path, from, status })
        : invoke('changes.sides', { chatId: chatId ?? '', scope: { turnId, callId }, path, from }));
      return { sides, revision };
    }, [chatId, base, turnId, callId, path, from, status, revision]),
  );
  // Once a revert has landed this diff is out of date, and a second one made from it would bring the first back.
  const spent = useRef<unknown>(undefined);
  const revertHunk = async (text: string) => {
    if (spent.current === loaded || loaded?.revision !== revision) return;
    spent.current = loaded;
    if (!(await onRevert({ file, text }))) spent.current = undefined;
  };

  const sides = loaded?.sides;
  const note = [file.note, sides?.kind === 'text' && sides.unseen].filter(Boolean).join(' ');
  const choice = commit?.choice;
  const hunkChoice: HunkChoice | undefined = commit &&
    loaded && {
      label: 'In the commit',
      leftOut: choice === 'whole' ? [] : (choice?.leftOut ?? 'all'),
      onChange(leftOut, text) {
        if (leftOut === 'all') chooseForCommit(chatId, [path]);
        else
          chooseForCommit(chatId, [path], leftOut.length > 0 ? { revision: loaded.revision, leftOut, text } : 'whole');
      },
    };
  const hasHunks = status === 'changed';
  return (
    <>
      {note && <Notice>{note}</Notice>}
      <DiffView
        path={path}
        slot={slot}
        sides={sides}
        error={error && `Because ${error.replace(/\.$/, '')}.`}
        commentScope={commentScope}
        hunkAction={
          hasHunks && chatId && !commit ? { label: 'Revert', run: (text) => void revertHunk(text) } : undefined
        }
        hunkChoice={hasHunks ? hunkChoice : undefined}
      />
    </>
  );
}
