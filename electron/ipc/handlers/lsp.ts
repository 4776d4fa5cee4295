import type { lspRequests } from '#shared/ipc/lsp.ts';
import type { Handlers } from '../handler.ts';

export const lspHandlers: Handlers<typeof lspRequests> = {};
