import { z } from 'zod';
import type { OwnCommand } from '../own-commands.ts';
import { request } from './define.ts';

export interface FolderStatus {
  missing: boolean;
  /** The git branch, or the start of a detached commit's id. */
  branch?: string;
}

export const workspaceRequests = {
  /** Requests and events about servers, terminals and files now mean this chat's workspace, or else the user's folder. */
  'workspace.show': request(z.object({ chatId: z.string().min(1).optional() })).returns<void>(),
  'workspace.status': request(z.void()).returns<FolderStatus>(),
  /** What `chat.send` expands, in this chat's workspace or else in the one shown. */
  'workspace.commands': request(z.object({ chatId: z.string().min(1).optional() })).returns<OwnCommand[]>(),
  /** Relative to the root, for `@` mentions. */
  'workspace.files': request(z.void()).returns<string[]>(),
};
