import { existsSync } from 'node:fs';
import { shell } from 'electron';
import type { changeRequests } from '#shared/api/changes.ts';
import type { ChangeScope } from '#shared/changes.ts';
import { ellipsize } from '#shared/text.ts';
import { openInEditor } from '../files/open-in-editor.ts';
import type { Project } from '../project/project.ts';
import { revertFile, rewind, turnIdsOf, undoRewind } from '../project/rewind.ts';
import type { Handlers } from './handler.ts';

const chainOf = (project: Project, { chatId, scope, path }: { chatId: string; scope: ChangeScope; path: string }) =>
  project.checkpoints.history.chain(turnIdsOf(project, chatId), scope, path);

export const changeHandlers: Handlers<typeof changeRequests> = {
  async 'changes.list'({ chatId, scope }, { project }) {
    const { history, restorer } = project.checkpoints;
    const turns = project.chats
      .get(chatId)
      .turns()
      .map(({ id, text }, at) => ({ id, number: at + 1, text: ellipsize(text, 60) }));
    const turnIds = turns.map(({ id }) => id);
    const active = history.activeTurns(turnIds);
    const last = restorer.lastRewind;
    return {
      ...(await history.list(turnIds, scope)),
      turns: turns.filter(({ id }) => active.has(id)),
      canUndo: last?.chatId === chatId || last?.successorId === chatId,
    };
  },
  'changes.sides': (input, { project }) => project.checkpoints.history.sides(chainOf(project, input)),
  'changes.revert': (input, { project }) => revertFile(project, input),
  async 'changes.openInEditor'(input, { project, host }) {
    const { path } = chainOf(project, input);
    if (!existsSync(path)) throw new Error(`${input.path} no longer exists.`);
    if (!(await openInEditor(project.root, path, await host.environment()))) shell.showItemInFolder(path);
  },
  'changes.previewRewind': ({ chatId, turnId }, { project }) =>
    project.checkpoints.restorer.preview(turnIdsOf(project, chatId, turnId)),
  'changes.rewind': (input, { project }) => rewind(project, input),
  'changes.undoRewind': (_, { project }) => undoRewind(project),
  'snapshots.usage': (_, { project }) => project.checkpoints.usage(),
  'snapshots.setCap': ({ bytes }, { project }) => project.checkpoints.setCap(bytes),
  'snapshots.clear': (_, { project }) => project.checkpoints.clear(),
};
