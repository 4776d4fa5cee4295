export const modelRequests = {};

export interface ModelEvents {}
