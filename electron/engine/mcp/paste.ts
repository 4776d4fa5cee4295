// Reads the JSON that a server's README gives for Claude, Cursor, VS Code, Gemini or Crush.
import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { JsonObject } from '#shared/json.ts';

const table = z.record(z.string(), z.unknown());
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const names = z.array(z.string());
const pastedServer = z
  .object({
    type: z.string(),
    transport: z.string(),
    command: z.string(),
    args: z.array(scalar),
    env: z.record(z.string(), scalar),
    url: z.string(),
    serverUrl: z.string(),
    httpUrl: z.string(),
    headers: z.record(z.string(), scalar),
    disabled: z.boolean(),
    disabled_tools: names,
    disabledTools: names,
    enabled_tools: names,
  })
  .partial();

export function parsePasted(pasted: string): { entries: [string, JsonObject][]; ignoredKeys: string[] } {
  const root = parseJson(pasted);
  const crush = table.safeParse(root.mcp).data;
  const servers = table.safeParse(root.mcpServers ?? root.servers ?? crush?.servers ?? crush ?? root).data ?? {};
  if (typeof (servers.command ?? servers.url) === 'string') {
    throw new Error('The server has no name. Paste it as { "a-name": { … } }.');
  }
  const ignoredKeys = new Set<string>();
  const entries = Object.entries(servers).map(([name, value]): [string, JsonObject] => {
    const { data, error } = pastedServer.safeParse(value);
    const [issue] = error?.issues ?? [];
    if (!data) throw new Error(`${[name, ...(issue?.path ?? [])].join('.')}: ${issue?.message}.`);
    for (const key of Object.keys(value as object)) if (!Object.hasOwn(data, key)) ignoredKeys.add(key);
    return [name, entryFrom(name, data, crush ? (text) => text : keepDollarsPlain)];
  });
  if (entries.length === 0) throw new Error('The text names no server.');
  return { entries, ignoredKeys: [...ignoredKeys] };
}

function parseJson(pasted: string): Record<string, unknown> {
  const bare = pasted.trim().replace(/^```\w*|```$/g, '');
  // A README often shows the inside of an object alone.
  const text = bare.trimStart().startsWith('"') ? `{${bare}\n}` : bare;
  const errors: ParseError[] = [];
  const { data } = table.safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const hint = /[“”]/.test(text) ? ' It has curly quotes, where JSON needs straight ones.' : '';
    throw new Error(`This is not valid JSON: see line ${line}.${hint}`);
  }
  if (!data) throw new Error('Paste a JSON object, such as { "mcpServers": { … } }.');
  return data;
}

/** Elsewhere `pa$word` and `$(x)` are plain text, which crush.json would expand or run. */
const keepDollarsPlain = (value: string) =>
  value.replace(
    /(\$\{\w+(?::-[^$}]*)?\}|(?<!\S)\$[A-Z_][A-Z\d_]*$)|\$(?=[\w({])/g,
    (_, variable?: string) => variable ?? '\\$',
  );

function entryFrom(name: string, server: z.infer<typeof pastedServer>, escape: (text: string) => string): JsonObject {
  function translate(value: string) {
    const placeholder = /\$\{input:[^}]*\}/.exec(value)?.[0];
    if (placeholder)
      throw new Error(`"${name}" uses ${placeholder}. Replace that with its value, or with \${A_VARIABLE}.`);
    return value.replaceAll('${env:', '${').replaceAll('${workspaceFolder}', '${PWD}');
  }
  const values = (given: Record<string, string> = {}) => {
    const pairs = Object.entries(given).map(([key, value]) => [key, escape(translate(value))] as const);
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  };
  const limits = {
    disabled: server.disabled || undefined,
    disabled_tools: server.disabled_tools ?? server.disabledTools,
    enabled_tools: server.enabled_tools,
  };
  if (server.command) {
    const command = escape(translate(server.command));
    return { type: 'stdio', command, args: server.args?.map(translate), env: values(server.env), ...limits };
  }
  const url = server.url ?? server.serverUrl ?? server.httpUrl;
  if (!url) throw new Error(`"${name}" has no "command" and no "url".`);
  const type = (server.type ?? server.transport) === 'sse' ? 'sse' : 'http';
  return { type, url: translate(url), headers: values(server.headers), ...limits };
}
