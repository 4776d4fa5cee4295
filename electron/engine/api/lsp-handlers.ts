import type { lspRequests } from '#shared/api/lsp.ts';
import type { Handlers } from './handler.ts';

export const lspHandlers: Handlers<typeof lspRequests> = {
  'lsp.state': (_, { project }) => ({ servers: project.lsp.statuses(), problems: project.lsp.problems() }),
  'lsp.checkProject': (_, { project }) => project.lsp.checkProject(),
  'lsp.recheck': (_, { project }) => project.lsp.recheck(),
  'lsp.log': ({ id }, { project }) => project.lsp.log(id),
  'lsp.restart': ({ id }, { project }) => project.lsp.restart(id),
};
