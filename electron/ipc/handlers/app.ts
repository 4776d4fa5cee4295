import type { appRequests } from '#shared/ipc/app.ts';
import type { Handlers } from '../handler.ts';

export const appHandlers: Handlers<typeof appRequests> = {};
