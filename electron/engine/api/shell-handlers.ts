import type { shellRequests } from '#shared/api/shell.ts';
import type { ProjectHandlers } from './handler.ts';

export const shellHandlers: ProjectHandlers<typeof shellRequests> = {
  'shell.list': (_, project) => project.shown.terminals.list(),
  'shell.read': ({ shellId, from }, project) => project.workspaceOfTerminal(shellId).terminals.read(shellId, from),
  'shell.write': ({ shellId, data }, project) =>
    project.workspaceOfTerminal(shellId).terminals.terminal(shellId)?.write(data),
  'shell.resize': ({ shellId, columns, rows }, project) =>
    project.workspaceOfTerminal(shellId).terminals.terminal(shellId)?.resize(columns, rows),
  'shell.stop': ({ shellId }, project) =>
    project.workspaceOfTerminal(shellId).terminals.terminal(shellId)?.stop('user'),
  'shell.background': ({ shellId }, project) =>
    project.workspaceOfTerminal(shellId).terminals.job(shellId).moveToBackground('user'),
  'shell.openOwn': (options, project) => project.shown.terminals.openOwnShell(options),
  'shell.closeOwn': ({ shellId }, project) => project.workspaceOfTerminal(shellId).terminals.ownShells.close(shellId),
};
