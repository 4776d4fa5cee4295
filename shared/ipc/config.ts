export const configRequests = {};

export interface ConfigEvents {}
