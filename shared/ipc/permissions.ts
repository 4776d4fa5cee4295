export const permissionRequests = {};

export interface PermissionEvents {}
