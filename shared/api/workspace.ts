import { z } from 'zod';
import { request } from './define.ts';

export interface FolderStatus {
  missing: boolean;
  /** The git branch, or the start of a detached commit's id. */
  branch?: string;
}

export const workspaceRequests = {
  'workspace.status': request(z.void()).returns<FolderStatus>(),
  /** Relative to the root, for `@` mentions. */
  'workspace.files': request(z.void()).returns<string[]>(),
};
