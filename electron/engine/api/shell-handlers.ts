import type { shellRequests } from '#shared/api/shell.ts';
import type { Handlers } from './handler.ts';

export const shellHandlers: Handlers<typeof shellRequests> = {
  'shell.list': (_, { project }) => project.shell.list(),
  'shell.read': ({ shellId, from }, { project }) => project.shell.read(shellId, from),
  'shell.write': ({ shellId, data }, { project }) => project.shell.terminal(shellId)?.write(data),
  'shell.resize': ({ shellId, columns, rows }, { project }) => project.shell.terminal(shellId)?.resize(columns, rows),
  'shell.stop': ({ shellId }, { project }) => project.shell.terminal(shellId)?.stop('user'),
  'shell.background': ({ shellId }, { project }) => project.shell.job(shellId).moveToBackground('user'),
  'shell.openOwn': (_, { project }) => project.shell.openOwnShell(),
};
