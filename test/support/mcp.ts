import { expect, onTestFinished } from 'vitest';
import type { RunContext } from '#electron/engine/agent/tool.ts';
import { ProjectConfig } from '#electron/engine/config/project-config.ts';
import { McpServers } from '#electron/engine/mcp/servers.ts';
import { mcpTools } from '#electron/engine/tools/mcp.ts';
import { callTool, projectContext, scratch } from './unit.ts';

/** Starts the given servers from a real crush.json. */
export async function startMcp(mcp: object, { place = scratch(), capabilities = {} } = {}) {
  place.configure({ mcp });
  const context = projectContext(place, { capabilities });
  const config = await ProjectConfig.open(context);
  const servers = new McpServers(context, config);
  onTestFinished(async () => {
    config.close();
    await servers.close();
  });
  const stateOf = (name: string) => servers.status().find((server) => server.name === name)!;
  return {
    place,
    context,
    config,
    servers,
    stateOf,
    names: () => mcpTools(servers).map(({ name }) => name),
    /** Unlike `settled`, waits however long a loaded machine takes. */
    ready: () => expect.poll(() => servers.status().map(({ state }) => state)).not.toContain('connecting'),
    reconfigure(changed: object) {
      place.configure({ mcp: changed });
      config.refresh();
    },
    call(name: string, input: object = {}, run: Partial<RunContext> = {}) {
      const tool = mcpTools(servers).find((offered) => offered.name === name);
      if (!tool)
        throw new Error(`${name} is not offered: ${JSON.stringify(servers.status().map(({ error }) => error))}`);
      return callTool(tool, input, { root: place.root, ...run });
    },
  };
}
