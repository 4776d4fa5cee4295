import { type RequestName, type Requests, requests } from '#shared/api/map.ts';
import { appHandlers } from '../../frontends/window/window-handlers.ts';
import { changeHandlers } from './change-handlers.ts';
import { chatHandlers } from './chat-handlers.ts';
import { configHandlers } from './config-handlers.ts';
import type { AppCaller, Handlers } from './handler.ts';
import { lspHandlers } from './lsp-handlers.ts';
import { mcpHandlers } from './mcp-handlers.ts';
import { modelHandlers } from './model-handlers.ts';
import { permissionHandlers } from './permission-handlers.ts';
import { reviewHandlers } from './review-handlers.ts';
import { shellHandlers } from './shell-handlers.ts';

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
