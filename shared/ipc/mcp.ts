export const mcpRequests = {};

export interface McpEvents {}
