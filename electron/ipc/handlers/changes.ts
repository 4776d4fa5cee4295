import type { changeRequests } from '#shared/ipc/changes.ts';
import type { Handlers } from '../handler.ts';

export const changeHandlers: Handlers<typeof changeRequests> = {};
