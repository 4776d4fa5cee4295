import { type RequestName, type Requests, requests } from '#shared/ipc/map.ts';
import type { AppCaller, Handlers } from './handler.ts';
import { appHandlers } from './handlers/app.ts';
import { changeHandlers } from './handlers/changes.ts';
import { chatHandlers } from './handlers/chats.ts';
import { configHandlers } from './handlers/config.ts';
import { lspHandlers } from './handlers/lsp.ts';
import { mcpHandlers } from './handlers/mcp.ts';
import { modelHandlers } from './handlers/models.ts';
import { permissionHandlers } from './handlers/permissions.ts';
import { reviewHandlers } from './handlers/review.ts';
import { shellHandlers } from './handlers/shell.ts';

const handlers: Handlers<Requests, AppCaller> = {
  ...appHandlers,
  ...changeHandlers,
  ...chatHandlers,
  ...configHandlers,
  ...lspHandlers,
  ...mcpHandlers,
  ...modelHandlers,
  ...permissionHandlers,
  ...reviewHandlers,
  ...shellHandlers,
};

const isRequestName = (name: unknown): name is RequestName => typeof name === 'string' && Object.hasOwn(requests, name);

/** Checks a request from the page against its schema, and hands it to its handler. */
export function dispatch(name: unknown, input: unknown, caller: AppCaller): unknown {
  if (!isRequestName(name)) throw new Error('There is no such request.');
  const parsed = requests[name].input.safeParse(input);
  if (!parsed.success) throw new Error(parsed.error.issues[0]?.message);
  return handlers[name](parsed.data as never, caller);
}
