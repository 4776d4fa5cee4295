import type { McpToolStatus } from '#shared/mcp.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import type { McpServerConfig } from '../config/config.ts';
import type { RemoteTool } from './connection.ts';
import { fullToolName } from './names.ts';
import { type AdaptedSchema, adaptSchema } from './schema.ts';
import type { McpServer } from './server.ts';

/** OpenAI takes 128 tools, and Lathe's own need room too. */
export const MAX_OFFERED_TOOLS = 108;
const MAX_DESCRIPTION_LENGTH = 2048;

export interface CatalogEntry extends McpToolStatus {
  server: McpServer;
  /** As the server says. */
  onlyReads: boolean;
  /** Present when the model is offered the tool. */
  schema?: AdaptedSchema;
}

const byName = (a: { name: string }, b: { name: string }) => (a.name < b.name ? -1 : 1);

/** Every tool of every server, sorted so that the list, and with it the prompt cache, is the same each time. */
export function buildCatalog(servers: McpServer[], disabledEverywhere: string[]): CatalogEntry[] {
  const serverNames = servers.map(({ name }) => name);
  const lists = servers.toSorted(byName).map((server) => {
    const distinct = new Map(server.tools.map((tool) => [tool.name, tool]));
    return [...distinct.values()]
      .sort(byName)
      .map((tool) => entryFor(server, tool, fullToolName(server.name, tool.name, serverNames), disabledEverywhere));
  });

  // The servers take turns, so that a large one does not crowd out a small one.
  const inTurn = lists
    .flatMap((list) => list.filter(({ schema }) => schema).map((entry, rank) => ({ entry, rank })))
    .sort((a, b) => a.rank - b.rank);
  for (const { entry } of inTurn.slice(MAX_OFFERED_TOOLS)) {
    entry.schema = undefined;
    entry.problem = `A model can be offered ${MAX_OFFERED_TOOLS} MCP tools. Turn others off to make room.`;
  }
  return lists.flat();
}

/** Whether a server's own lists let the model have one of its tools. */
export function isLeftOn(
  { enabledTools, disabledTools }: McpServerConfig,
  { name, fullName }: Pick<McpToolStatus, 'name' | 'fullName'>,
): boolean {
  const isNamedIn = (list: string[]) => list.includes(name) || list.includes(fullName);
  return !isNamedIn(disabledTools) && (!enabledTools?.length || isNamedIn(enabledTools));
}

function entryFor(server: McpServer, tool: RemoteTool, fullName: string, disabledEverywhere: string[]): CatalogEntry {
  const entry = {
    server,
    name: tool.name,
    fullName,
    onlyReads: tool.annotations?.readOnlyHint === true,
    description: ellipsize(tool.description?.trim() ?? '', MAX_DESCRIPTION_LENGTH).toWellFormed(),
    enabled:
      isLeftOn(server.settings, { name: tool.name, fullName }) && !disabledEverywhere.includes(fullName.toLowerCase()),
  };
  if (!entry.enabled) return entry;
  if (tool.execution?.taskSupport === 'required') {
    return { ...entry, problem: 'It runs only as an MCP task, which Lathe does not support.' };
  }
  try {
    return { ...entry, schema: adaptSchema(tool.inputSchema) };
  } catch (error) {
    return { ...entry, problem: messageOf(error) };
  }
}
