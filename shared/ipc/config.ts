import type { ConfigStatus } from '../config.ts';

export const configRequests = {};

export interface ConfigEvents {
  'config.changed': ConfigStatus;
}
