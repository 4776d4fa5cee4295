import type { modelRequests } from '#shared/ipc/models.ts';
import type { Handlers } from '../handler.ts';

export const modelHandlers: Handlers<typeof modelRequests> = {};
