// The client that the MCP conformance suite drives: Lathe's own parts, and a user who signs in, and submits a form as it comes.
// On Node 24: npx @modelcontextprotocol/conformance@0.1.16 client --command "node test/support/conformance-client.ts" --scenario initialize
import type { WorkspaceContext } from '#electron/base/context.ts';
import { ProjectConfig } from '#electron/engine/config/project-config.ts';
import type { Ask } from '#electron/engine/mcp/connection.ts';
import { McpServers } from '#electron/engine/mcp/servers.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import { entriesOf, valuesOf } from '#shared/form-entries.ts';
import { Scratch } from './scratch.ts';

const PATIENCE = 3;

const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const place = new Scratch();
const entry = { url: process.argv.at(-1), oauth_client_id: given.client_id, oauth_client_secret: given.client_secret };
place.configure({ mcp: { suite: entry } });

const stored = new Map<string, string>();
const context: WorkspaceContext = {
  root: place.root,
  projectRoot: place.root,
  dataDir: place.dataDir,
  database: openDatabase(place.dataDir, console.error),
  environment: async () => place.env,
  emit() {},
  warn: console.error,
  capabilities: {
    showsProject: true,
    showsForms: true,
    openUrl: (url) => fetch(url).then(() => {}),
    secrets: {
      get: async (name) => stored.get(name),
      set: async (name, value) => void stored.set(name, value),
      delete: async (name) => void stored.delete(name),
      isProtected: async () => true,
    },
  },
};
const config = await ProjectConfig.open(context);
const servers = new McpServers(context, config);
const server = servers.get('suite');

const ask: Ask = async ({ fields }) => ({ action: 'accept', values: valuesOf(fields, entriesOf(fields)) });

async function callEveryTool() {
  const options = { signal: AbortSignal.timeout(20_000), ask };
  for (const { name } of server.tools) {
    await server.request((connection, limits) => connection.callTool(name, { a: 2, b: 3 }, limits), options);
  }
}

try {
  await servers.settled();
  for (let signIns = 0; ; signIns++) {
    await callEveryTool().catch(console.error);
    if (server.status.signIn !== 'needed' || signIns === PATIENCE) break;
    await server.signIn();
  }
  console.log(server.status);
} finally {
  config.close();
  await servers.close();
  place.remove();
}
