import { create } from 'zustand';
import type { ChosenFile } from '#shared/api/git.ts';
import type { ChangedFile } from '#shared/changes.ts';
import type { Hunk } from '#shared/line-diff.ts';
import { messageOf } from '#shared/text.ts';
import { isGitScope, recordedScope, refreshChanges, setScope, useChanges } from './changes.ts';
import { useChats } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { openTab, toast, toastError } from './layout.ts';

const MAX_OUTPUT_LENGTH = 50_000;

/** A whole file, or some hunks of one revision of it. */
export type CommitChoice = 'whole' | { revision: string; leftOut: Hunk[]; text: string };

/** A commit that the user is putting together. */
interface CommitDraft {
  isOpen: boolean;
  chosen: ReadonlyMap<string, CommitChoice>;
  message: string;
  work?: 'drafting' | 'committing';
  /** What git and the hooks have printed. */
  output: string;
  outcome?: { tone: 'success' | 'danger'; text: string };
}

const EMPTY: CommitDraft = { isOpen: false, chosen: new Map(), message: '', output: '' };

/** By chat. The empty key is that of the user's folder while no chat is shown. */
const useDrafts = create<Record<string, CommitDraft>>(() => ({}));
const draftOf = (chatId = '') => useDrafts.getState()[chatId] ?? EMPTY;

export const useCommit = (chatId = ''): CommitDraft => useDrafts((drafts) => drafts[chatId] ?? EMPTY);

export const changeCommit = (chatId: string | undefined, change: Partial<CommitDraft>): void =>
  useDrafts.setState({ [chatId ?? '']: { ...draftOf(chatId), ...change } });

/** Hunks that were chosen in another revision of the file say nothing about this one. */
export function commitChoiceOf({ chosen }: CommitDraft, { path, revision }: ChangedFile): CommitChoice | undefined {
  const choice = chosen.get(path);
  return choice === 'whole' || choice?.revision === revision ? choice : undefined;
}

export function chooseForCommit(chatId: string | undefined, paths: string[], choice?: CommitChoice): void {
  const chosen = new Map(draftOf(chatId).chosen);
  for (const path of paths) {
    if (choice) chosen.set(path, choice);
    else chosen.delete(path);
  }
  changeCommit(chatId, { chosen });
}

export const chosenFiles = (draft: CommitDraft, files: ChangedFile[]): ChosenFile[] =>
  files.flatMap((file) => {
    const [choice, { path, from, status, revision }] = [commitChoiceOf(draft, file), file];
    return choice ? { path, from, status, revision, text: choice === 'whole' ? undefined : choice.text } : [];
  });

/** Ticks the files that were on screen, so that a chat's commit does not take other work with it. */
export async function openCommit(): Promise<void> {
  const { currentId: chatId } = useChats.getState();
  const { scope } = useChanges.getState();
  try {
    const [{ files }, shown] = await Promise.all([
      invoke('git.changes', { chatId, scope: 'uncommitted' }),
      chatId && !isGitScope(scope) ? invoke('changes.list', { chatId, scope: recordedScope(scope) }) : undefined,
    ]);
    const isShown = (path: string) => shown?.files.some((file) => file.path === path || file.from === path) ?? true;
    const ticked = files.filter(({ path, mayHoldSecrets }) => isShown(path) && !mayHoldSecrets);
    const chosen = new Map(ticked.map(({ path }) => [path, 'whole' as const]));
    changeCommit(chatId, { isOpen: true, chosen, output: '', outcome: undefined });
    setScope('uncommitted');
    openTab('changes');
  } catch (error) {
    toastError(error);
  }
}

async function perform(
  chatId: string | undefined,
  work: CommitDraft['work'],
  task: () => Promise<void>,
): Promise<void> {
  if (draftOf(chatId).work) return;
  changeCommit(chatId, { work, output: '', outcome: undefined });
  await task().catch((error: unknown) => changeCommit(chatId, { outcome: { tone: 'danger', text: messageOf(error) } }));
  changeCommit(chatId, { work: undefined });
}

/** The draft goes above anything that the user has typed. */
export const draftMessage = (chatId: string | undefined, files: ChosenFile[]): Promise<void> =>
  perform(chatId, 'drafting', async () => {
    const drafted = await invoke('git.draftMessage', { chatId, files });
    changeCommit(chatId, { message: [drafted, draftOf(chatId).message.trim()].filter(Boolean).join('\n\n') });
  });

export const commit = (chatId: string | undefined, files: ChosenFile[]): Promise<void> =>
  perform(chatId, 'committing', async () => {
    const stopListening = on('git.output', (text) =>
      changeCommit(chatId, { output: (draftOf(chatId).output + text).slice(-MAX_OUTPUT_LENGTH) }),
    );
    const id = await invoke('git.commit', { chatId, files, message: draftOf(chatId).message }).finally(stopListening);
    const text = `Committed \`${id}\`.`;
    changeCommit(chatId, { message: '', chosen: new Map(), outcome: { tone: 'success', text } });
    if (chatId !== useChats.getState().currentId) toast(text, { chatId });
    refreshChanges();
  });
