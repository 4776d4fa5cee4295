import type { permissionRequests } from '#shared/ipc/permissions.ts';
import type { Handlers } from '../handler.ts';

export const permissionHandlers: Handlers<typeof permissionRequests> = {};
