import type { lspRequests } from '#shared/api/lsp.ts';
import type { ProjectHandlers } from './handler.ts';

export const lspHandlers: ProjectHandlers<typeof lspRequests> = {
  'lsp.state': (_, project) => ({
    servers: project.shown.lsp.statuses(),
    problems: project.shown.lsp.problems(),
  }),
  'lsp.checkProject': (_, project) => project.shown.lsp.checkProject(),
  'lsp.recheck': (_, project) => project.shown.lsp.recheck(),
  'lsp.log': ({ id }, project) => project.shown.lsp.log(id),
  'lsp.restart': ({ id }, project) => project.shown.lsp.restart(id),
};
