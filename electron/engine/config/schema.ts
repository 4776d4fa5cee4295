// The keys of crush.json that Lathe uses. Others are passed over. The shipped JSON schema is made from this.
import { z } from 'zod';
import type { JsonObject } from '#shared/json.ts';
import { MODES } from '#shared/permissions.ts';
import { hooksSchema } from './hooks.ts';

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();
/** People write -1 for "no limit" or "no price", and Crush takes it. */
const amount = z.number().transform((value) => (value < 0 ? undefined : value));
const variables = z.record(text, z.union([text, z.number(), flag], 'expected a string'));
const anyObject = z.record(text, z.unknown()) as z.ZodType<JsonObject>;
const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial();

const model = optional({
  name: text,
  context_window: amount,
  default_max_tokens: amount,
  can_reason: flag,
  reasoning_levels: texts,
  default_reasoning_effort: text,
  supports_attachments: flag,
  cost_per_1m_in: amount,
  cost_per_1m_out: amount,
  cost_per_1m_in_cached: amount,
  cost_per_1m_out_cached: amount,
}).extend({ id: text });

const provider = optional({
  name: text,
  type: text,
  base_url: text,
  api_key: text,
  disable: flag,
  system_prompt_prefix: text,
  extra_headers: variables,
  extra_body: anyObject,
  models: z.array(model),
});

const selectedModel = optional({
  provider: text,
  model: text,
  reasoning_effort: text,
  think: flag,
  max_tokens: amount,
  temperature: amount,
  top_p: amount,
});

const mcpServer = optional({
  // Other programs' names, such as "streamable-http", count as none: the "command" or "url" then decides.
  type: text.transform((type) => (['stdio', 'http', 'sse'] as const).find((known) => known === type)),
  command: text,
  args: texts,
  env: variables,
  url: text,
  headers: variables,
  oauth: flag,
  oauth_client_id: text,
  oauth_client_secret: text,
  oauth_callback_port: amount,
  disabled: flag,
  disabled_tools: texts,
  enabled_tools: texts,
  timeout: amount,
});

const lspServer = optional({
  command: text,
  args: texts,
  env: variables,
  filetypes: texts,
  root_markers: texts,
  init_options: anyObject,
  options: anyObject,
  disabled: flag,
  timeout: amount,
});

const deniedPath = z.union([text, z.object({ tool: text, path: text })], 'expected a path, or a "tool" and a "path"');

export const fileSchema = optional({
  providers: z.record(text, provider),
  models: optional({ large: selectedModel, small: selectedModel }),
  mcp: optional({ servers: z.record(text, mcpServer) }).catchall(mcpServer),
  lsp: z.record(text, lspServer),
  hooks: hooksSchema,
  env: variables,
  allow: z.record(text, texts),
  disabled_tools: texts,
  permissions: optional({ allowed_tools: texts }),
  options: optional({
    context_paths: texts,
    global_context_paths: texts,
    skills_paths: texts,
    disabled_tools: texts,
    initialize_as: text,
    auto_lsp: flag,
    disable_auto_summarize: flag,
  }),
  lathe: optional({
    default_mode: z.enum(MODES),
    worktree: optional({ setup: text }),
    allow: optional({ commands: texts, hosts: texts }),
    deny: optional({ commands: texts, hosts: texts, paths: z.array(deniedPath) }),
    sandbox: optional({ hosts: texts, writable: texts }),
    bans: optional({ add: texts, lift: texts }),
  }),
});

export type Settings = z.output<typeof fileSchema>;
export type ModelSettings = z.output<typeof model>;
export type ProviderSettings = z.output<typeof provider>;
export type SelectedModelSettings = z.output<typeof selectedModel>;
export type McpSettings = z.output<typeof mcpServer>;
export type LspSettings = z.output<typeof lspServer>;
