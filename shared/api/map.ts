// Everything that crosses between the renderer and the main process.
import type { z } from 'zod';
import { type ChangeEvents, changeRequests } from './changes.ts';
import { type ChatEvents, chatRequests } from './chats.ts';
import { type ConfigEvents, configRequests } from './config.ts';
import type { OutputOf } from './define.ts';
import { type LspEvents, lspRequests } from './lsp.ts';
import { type McpEvents, mcpRequests } from './mcp.ts';
import { type ModelEvents, modelRequests } from './models.ts';
import { type PermissionEvents, permissionRequests } from './permissions.ts';
import { reviewRequests } from './review.ts';
import { type ShellEvents, shellRequests } from './shell.ts';
import { type AppEvents, appRequests } from './window.ts';

export const requests = {
  ...appRequests,
  ...changeRequests,
  ...chatRequests,
  ...configRequests,
  ...lspRequests,
  ...mcpRequests,
  ...modelRequests,
  ...permissionRequests,
  ...reviewRequests,
  ...shellRequests,
};

export type Requests = typeof requests;
export type RequestName = keyof Requests;
export type RequestInput<Name extends RequestName> = z.input<Requests[Name]['input']>;
export type RequestOutput<Name extends RequestName> = OutputOf<Requests[Name]>;

export interface Events
  extends
    AppEvents,
    ChangeEvents,
    ChatEvents,
    ConfigEvents,
    LspEvents,
    McpEvents,
    ModelEvents,
    PermissionEvents,
    ShellEvents {}

export type Emit = <Name extends keyof Events>(name: Name, payload: Events[Name]) => void;

export type Reply<Value> = { ok: true; value: Value } | { ok: false; message: string };

/** What the preload script gives the page, as `window.lathe`. */
export interface Bridge {
  invoke<Name extends RequestName>(name: Name, input: RequestInput<Name>): Promise<Reply<RequestOutput<Name>>>;
  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void;
}
