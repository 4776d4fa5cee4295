import { create } from 'zustand';
import type { GitScope } from '#shared/api/git.ts';
import { type ChangeScope, LATEST_TURN, type RestoreOutcome } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { selectChat, useChats } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { dismissToast, openTab, setTabBadge, toast, toastError, useLayout } from './layout.ts';

/** `turn` is the chat's latest, whichever that is. */
export type ViewScope = ChangeScope | GitScope | 'turn';

export const isGitScope = (scope: ViewScope): scope is GitScope => scope === 'uncommitted' || scope === 'branch';

export const recordedScope = (scope: Exclude<ViewScope, GitScope>): ChangeScope =>
  scope === 'turn' ? { turnId: LATEST_TURN } : scope;

interface Changes {
  scope: ViewScope;
  /** The file to scroll to. */
  target?: { path: string };
  /** Grows whenever the recorded changes do. */
  revision: number;
}

const SETTLE_MS = 150;

export const useChanges = create<Changes>(() => ({ scope: {}, revision: 0 }));

export const setScope = (scope: ViewScope): void => useChanges.setState({ scope, target: undefined });

/** Opens the Changes tab on what one call did. */
export function showChanges(callId: string): void {
  const items = useChats.getState().current?.items ?? [];
  const at = items.findIndex(({ id }) => id === callId);
  const call = items[at]?.kind === 'call' ? items[at] : undefined;
  const turnId = items.slice(0, at).findLast(({ kind }) => kind === 'user')?.id;
  // The edits of one review land as one write, so an edit is shown as a part of its turn.
  const scope = call?.look?.kind === 'edit' ? { turnId } : { callId };
  useChanges.setState({ scope, target: call?.changes?.files[0] && { ...call.changes.files[0] } });
  openTab('changes');
}

let timer: ReturnType<typeof setTimeout> | undefined;

export function refreshChanges(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    useChanges.setState(({ revision }) => ({ revision: revision + 1 }));
    const chatId = useChats.getState().currentId;
    if (!chatId) return;
    invoke('changes.list', { chatId, scope: {} }).then(
      ({ files }) => chatId === useChats.getState().currentId && setTabBadge('changes', files.length),
      () => setTabBadge('changes', 0),
    );
  }, SETTLE_MS);
}

on('changes.recorded', refreshChanges);
useChats.subscribe((chats, earlier) => {
  if (chats.currentId === earlier.currentId) return;
  setScope({});
  setTabBadge('changes', 0);
  refreshChanges();
});

/** The Undo of each notice, by its entry in the history. */
const undoOffers = new Map<number, unknown>();

/** Says how a rewind, a revert or an undo went, and shows the chat to go on in. */
export function reportRestore(
  done: string,
  { chatId, restoreId, restored, kept, failed }: RestoreOutcome & { chatId: string },
  { offersUndo = false } = {},
): void {
  selectChat(chatId);
  refreshChanges();
  const sentences = [
    done,
    restored.length > 0 && `Restored ${countOf(restored.length, 'file')}.`,
    kept.length > 0 && `Kept ${countOf(kept.length, 'file')}.`,
    failed[0] && `Could not restore \`${failed[0].path}\`: ${failed[0].reason}.`,
    failed.length > 1 && `Nor ${countOf(failed.length - 1, 'other file')}.`,
  ];
  const action = offersUndo && restoreId ? { label: 'Undo', run: () => undoRestore(restoreId) } : undefined;
  if (action && restoreId) undoOffers.set(restoreId, action);
  toast(sentences.filter(Boolean).join(' '), { tone: failed.length > 0 ? 'warning' : 'neutral', action, chatId });
}

export function undoRestore(restoreId: number, { force = false } = {}): void {
  invoke('changes.undo', { restoreId, force }).then((outcome) => {
    const offer = useLayout.getState().toasts.find(({ action }) => action && action === undoOffers.get(restoreId));
    if (offer) dismissToast(offer.id);
    const isWhole = outcome.kept.length + outcome.failed.length === 0;
    reportRestore(isWhole ? 'Undone.' : 'Partly undone. The rest waits under History, in Changes.', outcome);
  }, toastError);
}

export function finishRestore(restoreId: number): void {
  invoke('changes.finish', { restoreId }).then((outcome) => reportRestore('Finished.', outcome), toastError);
}
