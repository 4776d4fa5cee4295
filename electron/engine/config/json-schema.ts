// Makes resources/crush.schema.json. The descriptions live here so that the app does not load them.
import { z } from 'zod';
import { fileSchema } from './schema.ts';

const EXPANDS = '$VAR, ${VAR:-default} and $(command) expand.';
const TRANSPORTS = 'stdio, http or sse. Without it, "command" or "url" decides.';
const PATTERNS = 'Each is one simple command. A last * stands for any further arguments, as in "npm test *".';

/** By the end of a key's path, in which `*` is a name of the user's choice. */
const DESCRIPTIONS: Record<string, string> = {
  '/providers': 'Model providers, by id.',
  '/providers/*/type': 'The protocol, such as openai-compat, openai, anthropic or openrouter.',
  '/base_url': `The endpoint. ${EXPANDS}`,
  '/api_key': EXPANDS,
  '/extra_headers': `Sent with every request. ${EXPANDS}`,
  '/extra_body': 'Added to the body of every request.',
  '/cost_per_1m_in_cached': 'US dollars for a million tokens written to the cache.',
  '/cost_per_1m_out_cached': 'US dollars for a million tokens read from the cache.',
  '/models/large': 'The model for chats.',
  '/models/small': 'The model for small jobs, such as titles.',
  '/mcp': 'MCP servers, by name, here or under "servers".',
  '/mcp/*/type': TRANSPORTS,
  '/servers/*/type': TRANSPORTS,
  '/lsp': 'Language servers to add or override, by name.',
  '/hooks': 'Commands to run on PreToolUse, PostToolUse, UserPromptSubmit and Stop.',
  '/matcher': "A regular expression for the tool's name.",
  '/hooks/*/command': 'A line of bash.',
  '/hooks/*/*/command': 'A line of bash.',
  '/hooks/*/timeout': 'Seconds that it may take.',
  '/hooks/*/*/timeout': 'Seconds that it may take.',
  '/command': `The program to start. ${EXPANDS}`,
  '/env': `Environment variables for the server or, at the top, for every program. ${EXPANDS}`,
  '/timeout': 'Seconds to wait for the server to start.',
  '/lathe/allow': 'What runs without asking.',
  '/allow': 'For each tool, the folders in which it runs without asking. "edit" covers "multiedit".',
  '/disabled_tools': 'Tools that are neither offered nor run.',
  '/allowed_tools': 'Tools that run anywhere without asking.',
  '/context_paths': 'More files of instructions for the model.',
  '/skills_paths': 'More folders of skills.',
  '/initialize_as': 'The file that /init drafts.',
  '/auto_lsp': 'Whether Lathe finds language servers by itself.',
  '/disable_auto_summarize': 'Stops Lathe from compacting a chat before its context fills.',
  '/lathe': "Lathe's own settings, which Crush passes over.",
  '/deny': 'What is refused without asking.',
  '/commands': `Command patterns. ${PATTERNS}`,
  '/sandbox': 'What commands in the sandbox can do without asking.',
  '/sandbox/hosts':
    'Hosts to connect to: "example.com", "*.example.com", "localhost:5432", or "@registries" for packages.',
  '/sandbox/writable': 'Folders to write to, besides the project.',
  '/hosts': 'Hosts for the fetch tool, such as "docs.rs", "*.example.com" or "localhost:3000".',
  '/deny/paths': 'Folders and files, for every tool or for one.',
  '/bans': "Changes to the banned commands. They count only in the user's own file.",
  '/bans/add': `Commands to ban. ${PATTERNS}`,
  '/bans/lift': `Bans to lift. ${PATTERNS}`,
};

function annotate(
  schema: z.core.JSONSchema._JSONSchema | z.core.JSONSchema._JSONSchema[] | undefined,
  path: string,
): void {
  if (typeof schema !== 'object' || Array.isArray(schema)) return;
  schema.description = Object.entries(DESCRIPTIONS).find(([end]) => path.endsWith(end))?.[1];
  // Crush's other keys are fine, but an unknown one under "lathe" is a slip.
  if (path.startsWith('/lathe') && schema.properties) schema.additionalProperties = false;
  for (const [key, child] of Object.entries(schema.properties ?? {})) annotate(child, `${path}/${key}`);
  annotate(schema.additionalProperties, `${path}/*`);
  annotate(schema.items, `${path}/*`);
}

export function jsonSchema(): object {
  const schema = z.toJSONSchema(fileSchema, { target: 'draft-7', io: 'input' });
  annotate(schema, '');
  return { title: 'crush.json, as Lathe reads it', allowComments: true, allowTrailingCommas: true, ...schema };
}
