// The engine's API: every request that a front end can make, and every event that it gets.
import type { z } from 'zod';
import { type ChangeEvents, changeRequests } from './changes.ts';
import { type ChatEvents, chatRequests } from './chats.ts';
import { type ConfigEvents, configRequests } from './config.ts';
import type { OutputOf } from './define.ts';
import { fileRequests } from './files.ts';
import { type GitEvents, gitRequests } from './git.ts';
import { type LspEvents, lspRequests } from './lsp.ts';
import { type McpEvents, mcpRequests } from './mcp.ts';
import { type ModelEvents, modelRequests } from './models.ts';
import { type PermissionEvents, permissionRequests } from './permissions.ts';
import { reviewRequests } from './review.ts';
import { type ShellEvents, shellRequests } from './shell.ts';
import { workspaceRequests } from './workspace.ts';
import { type WorktreeEvents, worktreeRequests } from './worktrees.ts';

export const requests = {
  ...changeRequests,
  ...chatRequests,
  ...configRequests,
  ...fileRequests,
  ...gitRequests,
  ...lspRequests,
  ...mcpRequests,
  ...modelRequests,
  ...permissionRequests,
  ...reviewRequests,
  ...shellRequests,
  ...workspaceRequests,
  ...worktreeRequests,
};

export type Requests = typeof requests;
export type RequestName = keyof Requests;
export type RequestInput<Name extends RequestName> = z.input<Requests[Name]['input']>;
type RequestOutput<Name extends RequestName> = OutputOf<Requests[Name]>;

export interface Events
  extends
    ChangeEvents,
    ChatEvents,
    ConfigEvents,
    GitEvents,
    LspEvents,
    McpEvents,
    ModelEvents,
    PermissionEvents,
    ShellEvents,
    WorktreeEvents {}

export type Emit = <Name extends keyof Events>(name: Name, payload: Events[Name]) => void;

export type Send = <Name extends RequestName>(
  name: Name,
  ...[input]: RequestInput<Name> extends void ? [] : [RequestInput<Name>]
) => Promise<RequestOutput<Name>>;
