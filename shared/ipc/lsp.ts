export const lspRequests = {};

export interface LspEvents {}
