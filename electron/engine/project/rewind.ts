import type { InputOf } from '#shared/api/define.ts';
import type { Requests } from '#shared/api/map.ts';
// Reverts and rewinds, which concern both a project's files and its chats.
import type { RestoreOutcome } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { causeOf } from '../files/write.ts';
import type { Project } from './project.ts';

const MAX_NAMED_FILES = 30;

function nameFiles(names: string[]): string {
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

export function revertFile(project: Project, input: InputOf<Requests['changes.revert']>): Promise<boolean> {
  const { chatId, scope, path, text } = input;
  const { lock, checkpoints } = project.workspaceOf(chatId);
  return lock.forRestore(async () => {
    const isDone = await checkpoints.restorer
      .revert(turnIdsOf(project, chatId), scope, path, input)
      .catch((error: unknown) => {
        throw new Error(`${path} was not reverted: ${causeOf(error).replace(/\.$/, '')}.`, { cause: error });
      });
    const what = text === undefined && !scope.turnId && !scope.callId ? 'your changes' : 'some of your changes';
    if (isDone)
      project.chats.get(chatId).tell(`The user reverted ${what} to ${path}. View it before you edit it again.`);
    return isDone;
  });
}

/** The chat keeps its id, and with it its jobs, its grants and its saved output. */
export function rewind(
  project: Project,
  { chatId, turnId, restore, overwrite }: InputOf<Requests['changes.rewind']>,
): Promise<RestoreOutcome> {
  const { chats } = project;
  const { lock, checkpoints } = project.workspaceOf(chatId);
  const takeBack = async () => {
    const turnIds = turnIdsOf(project, chatId, turnId);
    const branchId = restore === 'files' ? undefined : chats.rewind(chatId, turnId);
    const outcome = await checkpoints.restorer.rewind(restore === 'chat' ? [] : turnIds, overwrite, {
      chatId,
      branchId,
    });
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

/** Undoes the latest rewind in a chat's workspace, and says which chat that was of. */
export function undoRewind(project: Project, inChatId: string): Promise<RestoreOutcome & { chatId: string }> {
  const { chats } = project;
  const { lock, checkpoints } = project.workspaceOf(inChatId);
  const exists = (id?: string) => chats.list().some((chat) => chat.id === id);
  return lock.forRestore(async () => {
    const { chatId, branchId } = checkpoints.restorer.lastRewind ?? {};
    if (!chatId || !exists(chatId)) throw new Error('There is no rewind to undo.');
    const hasBranch = branchId !== undefined && exists(branchId);
    if (hasBranch) chats.undoRewind(chatId, branchId);
    const outcome = await checkpoints.restorer.undoRewind();
    if (outcome.restored.length > 0) {
      chats.get(chatId).tell(`The user undid that rewind, so these files are back: ${nameFiles(outcome.restored)}.`);
    }
    // The branch now holds the chat as it went on after the rewind, which is worth keeping only if it did.
    const known = new Set(turnIdsOf(project, chatId));
    if (hasBranch && turnIdsOf(project, branchId).every((id) => known.has(id))) await project.deleteChat(branchId);
    return { ...outcome, chatId };
  });
}
