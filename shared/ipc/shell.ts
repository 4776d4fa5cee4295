export const shellRequests = {};

export interface ShellEvents {}
