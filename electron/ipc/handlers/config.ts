import type { configRequests } from '#shared/ipc/config.ts';
import type { Handlers } from '../handler.ts';

export const configHandlers: Handlers<typeof configRequests> = {};
