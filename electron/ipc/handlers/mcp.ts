import type { mcpRequests } from '#shared/ipc/mcp.ts';
import type { Handlers } from '../handler.ts';

export const mcpHandlers: Handlers<typeof mcpRequests> = {};
