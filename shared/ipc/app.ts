export const appRequests = {};

export interface AppEvents {}
