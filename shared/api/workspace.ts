import { z } from 'zod';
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
  /** Relative to the root, for `@` mentions. */
  'workspace.files': request(z.void()).returns<string[]>(),
};
