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

/** A turn that ran meanwhile would work on files that move under it, or be blamed for them. */
function requireIdle(project: Project): void {
  if (project.chats.isBusy()) throw new Error('A turn is running in this project. Wait for it, or stop it, first.');
}

export function turnIdsOf(project: Project, chatId: string, from?: string): string[] {
  const ids = project.chats
    .get(chatId)
    .turns()
    .map(({ id }) => id);
  if (from && !ids.includes(from)) throw new Error('That message is not in this chat.');
  return from ? ids.slice(ids.indexOf(from)) : ids;
}

export async function revertFile(project: Project, input: InputOf<Requests['changes.revert']>): Promise<boolean> {
  const { chatId, scope, path, text } = input;
  requireIdle(project);
  const isDone = await project.checkpoints.restorer
    .revert(turnIdsOf(project, chatId), scope, path, input)
    .catch((error: unknown) => {
      throw new Error(`${path} was not reverted: ${causeOf(error).replace(/\.$/, '')}.`, { cause: error });
    });
  const what = text === undefined && !scope.turnId && !scope.callId ? 'your changes' : 'some of your changes';
  if (isDone) project.chats.get(chatId).tell(`The user reverted ${what} to ${path}. View it before you edit it again.`);
  return isDone;
}

export async function rewind(
  project: Project,
  { chatId, turnId, restore, overwrite }: InputOf<Requests['changes.rewind']>,
): Promise<RestoreOutcome & { chatId: string }> {
  const { chats, checkpoints } = project;
  if (restore !== 'chat') requireIdle(project);
  const turnIds = turnIdsOf(project, chatId, turnId);
  const successorId = restore === 'files' ? undefined : chats.branch(chatId, turnId).id;
  const taken = restore === 'chat' ? [] : turnIds;
  const outcome = await checkpoints.restorer.rewind(taken, overwrite, { chatId, successorId });
  if (outcome.restored.length > 0) {
    const when = turnIds.length === 1 ? 'their last message' : `their last ${turnIds.length} messages`;
    chats.get(chatId).tell(`The user restored these files to before ${when}: ${nameFiles(outcome.restored)}.`);
  }
  return { ...outcome, chatId: successorId ?? chatId };
}

export async function undoRewind(project: Project): Promise<RestoreOutcome & { chatId: string }> {
  const { chats, checkpoints } = project;
  requireIdle(project);
  const last = checkpoints.restorer.lastRewind;
  const exists = (id?: string) => chats.list().some((chat) => chat.id === id);
  if (!last || !exists(last.chatId)) throw new Error('There is no rewind to undo.');
  const outcome = await checkpoints.restorer.undoRewind();
  if (outcome.restored.length > 0) {
    chats.get(last.chatId).tell(`The user undid that rewind, so these files are back: ${nameFiles(outcome.restored)}.`);
  }
  if (last.successorId && exists(last.successorId)) {
    const known = new Set(turnIdsOf(project, last.chatId));
    const wentOn = turnIdsOf(project, last.successorId).some((id) => !known.has(id));
    chats.reinstate(last.chatId, last.successorId);
    if (!wentOn) await project.deleteChat(last.successorId);
  }
  return { ...outcome, chatId: last.chatId };
}
