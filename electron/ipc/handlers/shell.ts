import type { shellRequests } from '#shared/ipc/shell.ts';
import type { Handlers } from '../handler.ts';

export const shellHandlers: Handlers<typeof shellRequests> = {};
