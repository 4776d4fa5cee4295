import type { workspaceRequests } from '#shared/api/workspace.ts';
import { logError } from '../../base/log.ts';
import { branchOf } from '../files/git-head.ts';
import { listFiles } from '../files/list-files.ts';
import { statIfExists } from '../files/read.ts';
import { listCommands } from '../workspace/own-commands.ts';
import type { ProjectHandlers } from './handler.ts';

export const workspaceHandlers: ProjectHandlers<typeof workspaceRequests> = {
  'workspace.status'(_, { root, shown, config }) {
    // The window asks when it gets the focus, which makes up for a disk that sends no events.
    config.refresh();
    try {
      return statIfExists(root)?.isDirectory() ? { missing: false, branch: branchOf(shown.root) } : { missing: true };
    } catch (error) {
      logError("Reading the folder's branch", error);
      return { missing: false };
    }
  },
  'workspace.commands': ({ chatId }, project) => listCommands(chatId ? project.workspaceOf(chatId) : project.shown),
  'workspace.files': (_, { shown }) => listFiles(shown.root),
  'workspace.show': ({ chatId }, project) => project.show(chatId && project.chats.summary(chatId).workspace),
};
