import type { lspRequests } from '#shared/api/lsp.ts';
import type { ProjectHandlers } from './handler.ts';

export const lspHandlers: ProjectHandlers<typeof lspRequests> = {
  'lsp.state': (_, project) => ({
    servers: project.workspace().lsp.statuses(),
    problems: project.workspace().lsp.problems(),
  }),
  'lsp.checkProject': (_, project) => project.workspace().lsp.checkProject(),
  'lsp.recheck': (_, project) => project.workspace().lsp.recheck(),
  'lsp.log': ({ id }, project) => project.workspace().lsp.log(id),
  'lsp.restart': ({ id }, project) => project.workspace().lsp.restart(id),
};
