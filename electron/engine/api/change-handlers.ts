import { existsSync } from 'node:fs';
import type { changeRequests } from '#shared/api/changes.ts';
import { type ChangeScope, LATEST_TURN } from '#shared/changes.ts';
import { ellipsize } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { openInEditor } from '../files/open-in-editor.ts';
import type { Project } from '../project/project.ts';
import { finishRestore, revertFile, rewind, turnIdsOf, undoRestore } from '../project/rewind.ts';
import { capability, type ProjectHandlers } from './handler.ts';

const chainOf = (project: Project, { chatId, scope, path }: { chatId: string; scope: ChangeScope; path: string }) =>
  project.workspaceOf(chatId).checkpoints.changes.chain(turnIdsOf(project, chatId), scope, path);

export async function openFile(project: Project, root: string, path: string): Promise<void> {
  if (!existsSync(path)) throw new Error(`${displayPath(root, path)} no longer exists.`);
  if (!(await openInEditor(root, path, await project.context.environment()))) capability(project, 'revealFile')(path);
}

export const changeHandlers: ProjectHandlers<typeof changeRequests> = {
  async 'changes.list'({ chatId, scope: wanted }, project) {
    const { changes, restores } = project.workspaceOf(chatId).checkpoints;
    const turns = project.chats
      .get(chatId)
      .turns()
      .map(({ id, text }, at) => ({ id, number: at + 1, text: ellipsize(text, 60) }));
    const turnIds = turns.map(({ id }) => id);
    const active = changes.activeTurns(turnIds);
    const scope = wanted.turnId === LATEST_TURN ? { turnId: turnIds.at(-1) } : wanted;
    return {
      scope,
      ...(await changes.list(turnIds, scope)),
      turns: turns.filter(({ id }) => active.has(id)),
      restores: restores.list(chatId),
    };
  },
  'changes.sides'(input, project) {
    const chain = chainOf(project, input);
    const { before } = input.from ? chainOf(project, { ...input, path: input.from }) : chain;
    return project.workspaceOf(input.chatId).checkpoints.changes.sides({ ...chain, before });
  },
  'changes.revert': (input, project) => revertFile(project, input),
  'changes.openInEditor': (input, project) =>
    openFile(project, project.workspaceOf(input.chatId).root, chainOf(project, input).path),
  'changes.previewRewind': ({ chatId, turnId }, project) =>
    project.workspaceOf(chatId).checkpoints.restorer.preview(turnIdsOf(project, chatId, turnId)),
  'changes.rewind': (input, project) => rewind(project, input),
  'changes.undo': (input, project) => undoRestore(project, input),
  'changes.finish': (input, project) => finishRestore(project, input),
  'snapshots.usage': (_, project) => project.workspace().checkpoints.usage(),
  'snapshots.setCap': ({ bytes }, project) => project.workspace().checkpoints.setCap(bytes),
  'snapshots.clear': (_, project) => project.workspace().checkpoints.clear(),
};
