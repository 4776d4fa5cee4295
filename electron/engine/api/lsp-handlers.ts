import type { lspRequests } from '#shared/api/lsp.ts';
import { changedFiles } from '../project/changed-files.ts';
import { turnIdsOf } from '../project/rewind.ts';
import type { ProjectHandlers } from './handler.ts';

export const lspHandlers: ProjectHandlers<typeof lspRequests> = {
  'lsp.state': (_, project) => ({
    servers: project.shown.lsp.statuses(),
    problems: project.shown.lsp.problems(),
  }),
  'lsp.checkProject': (_, project) => project.shown.lsp.checkProject(),
  async 'lsp.recheck'({ chatId }, project) {
    const workspace = chatId ? project.workspaceOf(chatId) : project.shown;
    return workspace.lsp.recheck(await changedFiles(workspace, chatId ? turnIdsOf(project, chatId) : []));
  },
  'lsp.log': ({ id }, project) => project.shown.lsp.log(id),
  'lsp.restart': ({ id }, project) => project.shown.lsp.restart(id),
};
