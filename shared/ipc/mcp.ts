import type { McpServerStatus } from '../mcp.ts';

export const mcpRequests = {};

export interface McpEvents {
  'mcp.changed': McpServerStatus[];
}
