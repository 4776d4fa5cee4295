export const changeRequests = {};

export interface ChangeEvents {}
