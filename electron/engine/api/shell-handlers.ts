import type { shellRequests } from '#shared/api/shell.ts';
import type { ProjectHandlers } from './handler.ts';

export const shellHandlers: ProjectHandlers<typeof shellRequests> = {
  'shell.list': (_, project) => project.workspace().terminals.list(),
  'shell.read': ({ shellId, from }, project) => project.workspace().terminals.read(shellId, from),
  'shell.write': ({ shellId, data }, project) => project.workspace().terminals.terminal(shellId)?.write(data),
  'shell.resize': ({ shellId, columns, rows }, project) =>
    project.workspace().terminals.terminal(shellId)?.resize(columns, rows),
  'shell.stop': ({ shellId }, project) => project.workspace().terminals.terminal(shellId)?.stop('user'),
  'shell.background': ({ shellId }, project) => project.workspace().terminals.job(shellId).moveToBackground('user'),
  'shell.openOwn': (_, project) => project.workspace().terminals.openOwnShell(),
};
