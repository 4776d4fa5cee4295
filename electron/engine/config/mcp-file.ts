// .mcp.json, in which a project shares its MCP servers with Claude Code and other tools.
import { z } from 'zod';
import { ConfigError, type Parsed, problemAt, readJson } from './parse.ts';
import type { McpSettings } from './schema.ts';

const text = z.union([z.string(), z.number(), z.boolean()], 'expected a string').transform((value) =>
  String(value)
    .replace(/\$\{(workspaceFolder|CLAUDE_PROJECT_DIR)\}/g, '${PWD}')
    .replaceAll('${env:', '${'),
);
const table = z.record(z.string(), text);

const serverSchema = z
  .object({
    type: z
      .string()
      .regex(/^(stdio|sse|http|streamable[-_]?http)$/i, 'expected "stdio", "http" or "sse"')
      .transform((type) => (['stdio', 'sse'] as const).find((known) => known === type.toLowerCase()) ?? 'http'),
    command: text,
    args: z.array(text),
    env: table,
    url: text,
    headers: table,
    oauth: z.object({ clientId: z.string(), callbackPort: z.number() }).partial(),
    disabled: z.boolean(),
  })
  .partial()
  .refine(({ command, url }) => command || url, 'expected a "command" or a "url"')
  .transform(({ oauth, disabled, ...server }): McpSettings => {
    // `false` would switch on again what the user has switched off.
    const limits = { disabled: disabled || undefined };
    return { ...server, ...limits, oauth_client_id: oauth?.clientId, oauth_callback_port: oauth?.callbackPort };
  });

const fileSchema = z.looseObject({ mcpServers: z.record(z.string(), z.unknown()).optional() });

/** A faulty server is left out alone, with a note. Throws a `ConfigError` for a file that is not JSON. */
export function parseMcpFile(file: string, content: string): Parsed {
  const json = readJson(file, content);
  if (!json) return { settings: {}, notes: [] };
  const { data, error } = fileSchema.safeParse(json.value, { jitless: true });
  if (!data) throw json.errorFrom(error);
  if (!data.mcpServers && Object.keys(data).some((key) => key !== '$schema')) {
    throw new ConfigError(file, json.lineOf([]), 'The servers go under "mcpServers".');
  }
  const notes: Parsed['notes'] = [];
  const servers = Object.entries(data.mcpServers ?? {}).flatMap(([name, entry]) => {
    const place = ['mcpServers', name];
    const server = serverSchema.safeParse(entry, { jitless: true });
    if (server.error) notes.push(json.errorFrom(server.error, place).problem);
    else if (!JSON.stringify(server.data).includes('${input:')) return [[name, server.data] as const];
    else notes.push(problemAt(file, json.lineOf(place), 'Lathe asks for no ${input:…}. Use ${A_VARIABLE}.'));
    return [];
  });
  return { settings: { mcp: { servers: Object.fromEntries(servers) } }, notes: notes.slice(0, 10) };
}
