import { z } from 'zod';
import type { JsonObject } from '#shared/json.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { defineTool, type RunContext, type Tool } from '../agent/tool.ts';
import type { RequestOptions } from '../mcp/connection.ts';
import { isLocal } from '../mcp/dialer.ts';
import { describeResource, presentResult } from '../mcp/results.ts';
import type { AdaptedSchema } from '../mcp/schema.ts';
import type { McpServers } from '../mcp/servers.ts';
import type { CatalogEntry } from '../mcp/tool-list.ts';

const MAX_INSTRUCTIONS_LENGTH = 2048;

export const MCP_LOOK = { kind: 'mcp', label: 'MCP' } as const;

/** The server checks its own arguments. */
const anyArguments = z.record(z.string(), z.json());

/** The tools on offer now. Each finds its server when it runs, so it outlasts a restart. */
export function mcpTools(servers: McpServers): Tool[] {
  const offered = servers.catalog().filter(({ schema }) => schema);
  const tools = offered.flatMap((entry, at) =>
    entry.schema ? serverTool(servers, entry, entry.schema, offered[at - 1]?.server !== entry.server) : [],
  );
  const withResources = servers.withResources();
  return withResources.length > 0 ? [...tools, ...resourceTools(servers, withResources)] : tools;
}

const optionsOf = (run: RunContext): RequestOptions => ({
  signal: run.signal,
  ask: run.ask,
  onProgress({ progress, total, message }) {
    const share = total ? `${Math.round((progress / total) * 100)}%` : undefined;
    run.report({ text: ellipsize([share, message].filter(Boolean).join(' ') || `Step ${progress}`, 200) });
  },
});

/** A server's instructions ride on its first tool: they come and go with the tools, and have no more weight than these. */
function describeTool({ name, description, server }: CatalogEntry, isFirst: boolean): string {
  const own = description || `${name}, from the MCP server ${server.name}.`;
  const instructions = isFirst && ellipsize(server.instructions.trim(), MAX_INSTRUCTIONS_LENGTH).toWellFormed();
  return instructions ? `${own}\n\nThe server ${server.name} says of all its tools:\n${instructions}` : own;
}

function serverTool(
  servers: McpServers,
  entry: CatalogEntry,
  { parameters, renamed }: AdaptedSchema,
  isFirst: boolean,
): Tool {
  const {
    name: tool,
    server: { name: server },
  } = entry;
  return defineTool({
    name: entry.fullName,
    description: describeTool(entry, isFirst),
    input: anyArguments,
    parameters,
    ...MCP_LOOK,
    prepare(given, { takesImages }) {
      const input: JsonObject = Object.fromEntries(
        Object.entries(given).map(([key, value]) => [renamed.get(key) ?? key, value]),
      );
      const gist = Object.values(input).find((value) => typeof value === 'string') ?? '';
      return {
        title: ellipsize(`${server}: ${tool} ${gist}`, 200).replace(/\s+/g, ' ').trim(),
        effects: [
          { kind: 'mcp', server, tool, input, isLocal: isLocal(entry.server.settings), onlyReads: entry.onlyReads },
        ],
        async run(run) {
          const result = await servers
            .get(server)
            .request((connection, options) => connection.callTool(tool, input, options), optionsOf(run));
          return presentResult(result, takesImages);
        },
      };
    },
  });
}

function resourceTools(servers: McpServers, names: string[]): Tool[] {
  const input = z.object({ mcp_name: z.enum(names) });
  const list = defineTool({
    name: 'list_mcp_resources',
    description: "List an MCP server's resources and URI templates.",
    input,
    kind: 'other',
    prepare: ({ mcp_name: server }) => ({
      title: server,
      // Nothing that the model wrote reaches the server, so there is nothing to judge.
      effects: [],
      async run(run) {
        const resources = await servers
          .get(server)
          .request((connection, options) => connection.listResources(options), optionsOf(run));
        const text = resources.map(describeResource).join('\n') || 'The server lists no resources.';
        const metadata = { summary: countOf(resources.length, 'resource') };
        return { ...presentResult({ content: [{ text }] }, false), metadata };
      },
    }),
  });
  const read = defineTool({
    name: 'read_mcp_resource',
    description: 'Read a resource from an MCP server.',
    input: input.extend({ uri: z.string() }),
    kind: 'other',
    prepare: ({ mcp_name: server, uri }, { takesImages }) => ({
      title: `${server} ${uri}`,
      effects: [{ kind: 'mcp', server, tool: 'resources/read', input: { uri }, onlyReads: true }],
      async run(run) {
        const contents = await servers
          .get(server)
          .request((connection, options) => connection.readResource(uri, options), optionsOf(run));
        return presentResult({ content: contents.map((resource) => ({ resource })) }, takesImages);
      },
    }),
  });
  return [list, read];
}
