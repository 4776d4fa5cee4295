import { useCallback, useState } from 'react';
import { isGitScope, recordedScope, useChanges, type ViewScope } from '#renderer/store/changes.ts';
import { useChats } from '#renderer/store/chats.ts';
import { useIsCommenting } from '#renderer/store/comments.ts';
import { useFilesRevision } from '#renderer/store/disk.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply } from '#renderer/store/use-reply.ts';
import type { GitScope } from '#shared/api/git.ts';
import type { ChangeScope, ChangeSet } from '#shared/changes.ts';
import { messageOf } from '#shared/text.ts';

/** Where a file's two sides come from: the chat's record, or a commit and the disk. */
export type Source = { chatId: string; scope: ChangeScope } | { chatId?: string; base: string };

export interface ShownChanges extends Omit<ChangeSet, 'scope'> {
  scope: ChangeScope | GitScope;
  source?: Source;
  baseName?: string;
  unlisted?: number;
  submodules?: string[];
  /** Why git could not say. */
  error?: string;
}

const NOTHING: ChangeSet = { scope: {}, files: [], gaps: [], turns: [], restores: [] };

async function load(chatId: string | undefined, scope: ViewScope): Promise<ShownChanges> {
  const recorded = chatId
    ? await invoke('changes.list', { chatId, scope: isGitScope(scope) ? {} : recordedScope(scope) })
    : NOTHING;
  if (!isGitScope(scope)) return { ...recorded, source: chatId ? { chatId, scope: recorded.scope } : undefined };
  const history = { ...recorded, files: [], gaps: [], scope };
  return invoke('git.changes', { chatId, scope }).then(
    ({ base, ...changes }) => ({ ...history, ...changes, source: { chatId, base } }),
    (error: unknown) => ({ ...history, error: messageOf(error) }),
  );
}

/** The last list stays while the next one loads, and while a comment is being typed. */
export function useShownChanges(chatId: string | undefined): { shown?: ShownChanges; error?: string } {
  const { scope, revision } = useChanges();
  const onDisk = useFilesRevision(isGitScope(scope));
  const turnId = useChats(
    ({ current }) => scope === 'turn' && current?.items.findLast(({ kind }) => kind === 'user')?.id,
  );
  const { value, error } = useLastReply(
    useCallback(
      async () => ({ ...(await load(chatId, scope)), revision, onDisk, turnId }),
      [chatId, scope, revision, onDisk, turnId],
    ),
  );
  const [shown, setShown] = useState(value);
  const isCommenting = useIsCommenting();
  if (value && value !== shown && !(shown && isCommenting)) setShown(value);
  return { shown, error };
}
