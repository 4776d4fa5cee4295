// Reverts and rewinds, which concern both a project's files and its chats.
import type { InputOf } from '#shared/api/define.ts';
import type { Requests } from '#shared/api/map.ts';
import type { RestoreOutcome } from '#shared/changes.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import type { RestoreHistory } from '../checkpoints/restore-history.ts';
import { causeOf } from '../files/write.ts';
import { type Restore, RestoreStore } from '../store/restore-store.ts';
import type { Project } from './project.ts';

const MAX_NAMED_FILES = 30;
const REWIND_TITLES = { both: 'Rewind', files: 'Rewind of the files', chat: 'Rewind of the chat' };

export function nameFiles(names: string[]): string {
  const more = names.length - MAX_NAMED_FILES;
  return names.slice(0, MAX_NAMED_FILES).join(', ') + (more > 0 ? ` and ${countOf(more, 'more file')}` : '');
}

export function turnIdsOf(project: Project, chatId: string, from?: string): string[] {
  const ids = project.chats
    .get(chatId)
    .turns()
    .map(({ id }) => id);
  if (from && !ids.includes(from)) throw new Error('That message is not in this chat.');
  return from ? ids.slice(ids.indexOf(from)) : ids;
}

export function revertFile(project: Project, input: InputOf<Requests['changes.revert']>): Promise<number | undefined> {
  const { chatId, scope, path, text } = input;
  const { lock, checkpoints } = project.workspaceOf(chatId);
  return lock.forRestore(async () => {
    const restoreId = await checkpoints.restorer.revert(turnIdsOf(project, chatId), input).catch((error: unknown) => {
      throw new Error(`${path} was not reverted: ${causeOf(error).replace(/\.$/, '')}.`, { cause: error });
    });
    const what = text === undefined && !scope.turnId && !scope.callId ? 'your changes' : 'some of your changes';
    if (restoreId)
      project.chats.get(chatId).tell(`The user reverted ${what} to ${path}. View it before you edit it again.`);
    return restoreId;
  });
}

/** The chat keeps its id, and with it its jobs, its grants and its saved output. */
export function rewind(
  project: Project,
  { chatId, turnId, restore, ...choices }: InputOf<Requests['changes.rewind']>,
): Promise<RestoreOutcome> {
  const { chats } = project;
  const { lock, checkpoints } = project.workspaceOf(chatId);
  const takeBack = async () => {
    const turnIds = turnIdsOf(project, chatId, turnId);
    const { text } = chats.get(chatId).turns().at(-turnIds.length)!;
    const title = `${REWIND_TITLES[restore]} to before “${ellipsize(text, 60)}”`;
    const branchId = restore === 'files' ? undefined : chats.rewind(chatId, turnId);
    const label = { chatId, title, branchId };
    const outcome = await checkpoints.restorer.rewind(restore === 'chat' ? [] : turnIds, choices, label);
    if (outcome.restored.length > 0) {
      const when = turnIds.length === 1 ? 'their last message' : `their last ${turnIds.length} messages`;
      // Told to the side that still has those messages.
      chats
        .get(branchId ?? chatId)
        .tell(`The user restored these files to before ${when}: ${nameFiles(outcome.restored)}.`);
    }
    return outcome;
  };
  return restore === 'chat' ? takeBack() : lock.forRestore(takeBack);
}

/** Runs `work` on an entry of the history, under the lock of the workspace whose files it replaced. */
function withRestore<Result>(
  project: Project,
  restoreId: number,
  work: (restore: Restore, history: RestoreHistory) => Promise<Result>,
): Promise<Result> {
  const read = () => new RestoreStore(project.context.database).get(restoreId, project.root);
  const { lock, checkpoints } = project.workspace(read().root);
  // Read again: an earlier request may have changed it while this one waited.
  return lock.forRestore(() => work(read(), checkpoints.restores));
}

/** Gives a chat the messages back that a rewind left in a branch. */
async function rejoinBranch(project: Project, history: RestoreHistory, chatId: string, branchId: string) {
  const { chats } = project;
  if (!chats.list().some(({ id }) => id === branchId)) return;
  const addsNothing = () => new Set(turnIdsOf(project, branchId)).isSubsetOf(new Set(turnIdsOf(project, chatId)));
  // The undo of an earlier rewind may have brought them back already.
  if (!addsNothing()) chats.undoRewind(chatId, branchId);
  // The branch now holds the chat as it went on after the rewind, which is worth keeping only if it did.
  if (addsNothing() && history.list(branchId).length === 0) await project.deleteChat(branchId);
}

export function undoRestore(
  project: Project,
  { restoreId, force }: InputOf<Requests['changes.undo']>,
): Promise<RestoreOutcome & { chatId: string }> {
  return withRestore(project, restoreId, async (restore, history) => {
    const { chatId, branchId, kind } = restore;
    history.checkUndo(restore);
    if (branchId) await rejoinBranch(project, history, chatId, branchId);
    const outcome = await history.undo(restore, force);
    if (outcome.restored.length > 0) {
      const news = `The user undid that ${kind}, so these files are back: ${nameFiles(outcome.restored)}.`;
      project.chats.get(chatId).tell(news);
    }
    return { ...outcome, chatId };
  });
}

export function finishRestore(
  project: Project,
  { restoreId }: InputOf<Requests['changes.finish']>,
): Promise<RestoreOutcome & { chatId: string }> {
  return withRestore(project, restoreId, async (restore, history) => {
    const outcome = await history.finish(restore);
    if (outcome.restored.length > 0)
      project.chats.get(restore.chatId).tell(`The user restored these files: ${nameFiles(outcome.restored)}.`);
    return { ...outcome, chatId: restore.chatId };
  });
}
