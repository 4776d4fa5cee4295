// The MCP servers that tests start, as entries of crush.json.
import { resolve } from 'node:path';

const at = (path: string) => resolve(import.meta.dirname, '../..', path);
const program = (...args: string[]) => ({ command: process.execPath, args, env: { ELECTRON_RUN_AS_NODE: '1' } });
const reference = (name: string) => at(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

export const oddServer = (...args: string[]) => program(at('test/fixtures/mcp-server.mjs'), ...args);
export const filesystemServer = (folder: string) => program(reference('filesystem'), folder);
export const everythingServer = (transport = 'stdio') => program(reference('everything'), transport);
