import { dirname } from 'node:path';
import { isObject } from '#shared/json.ts';
import type {
  Config,
  FileOrigin,
  LspServerConfig,
  McpServerConfig,
  ModelConfig,
  ProviderConfig,
  SelectedModel,
} from './config.ts';
import { scriptsOf } from './hooks.ts';
import { formatOf } from './lookup.ts';
import type { Part } from './parts.ts';
import type { LspSettings, McpSettings, ModelSettings, ProviderSettings, SelectedModelSettings } from './schema.ts';
import { toolsDerivedFrom } from './tool-names.ts';

type PartOf<Kind extends Part['kind']> = Part & { kind: Kind };

/** Later values win, objects merge and lists join. Half of one command line is no use to another, so `args` is replaced. */
function overlay<Value extends object>(earlier: Value, later: Value): Value {
  const merged = new Map<string, unknown>(Object.entries(earlier));
  for (const [key, value] of Object.entries(later) as [string, unknown][]) {
    const old = merged.get(key);
    if (Array.isArray(old) && Array.isArray(value) && key !== 'args') merged.set(key, old.concat(value));
    else if (isObject(old) && isObject(value)) merged.set(key, overlay(old, value));
    else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged) as Value;
}

function byName<Value extends object, Result>(
  parts: { name: string; value: Value; origin: FileOrigin; needsTrust: boolean }[],
  convert: (value: Value, origin: FileOrigin) => Result | undefined,
): Record<string, Result> {
  const entries = new Map<string, { value: Value; origin: FileOrigin }>();
  for (const { name, value, origin, needsTrust } of parts) {
    const old = entries.get(name);
    // A project that only switches off the user's entry does not make it its own.
    const takesOver = origin.scope === 'user' || needsTrust;
    entries.set(name, {
      value: old ? overlay(old.value, value) : value,
      origin: old && !takesOver ? old.origin : origin,
    });
  }
  return Object.fromEntries(
    [...entries].flatMap(([name, { value, origin }]) => {
      const result = convert(value, origin);
      return result ? [[name, result]] : [];
    }),
  );
}

const strings = (values: Record<string, string | number | boolean> = {}) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));

function toModel(model: ModelSettings): ModelConfig {
  const { cost_per_1m_in: input, cost_per_1m_out: output } = model;
  return {
    id: model.id,
    name: model.name,
    contextWindow: model.context_window || undefined,
    maxTokens: model.default_max_tokens || undefined,
    canReason: model.can_reason,
    efforts: model.reasoning_levels,
    defaultEffort: model.default_reasoning_effort || undefined,
    takesImages: model.supports_attachments,
    // In Crush's format "in_cached" is the price of writing to the cache, and "out_cached" that of reading.
    price:
      input === undefined || output === undefined
        ? undefined
        : {
            input,
            output,
            cacheRead: model.cost_per_1m_out_cached ?? input,
            cacheWrite: model.cost_per_1m_in_cached ?? input,
          },
  };
}

const toProvider = (provider: ProviderSettings, origin: FileOrigin): ProviderConfig => ({
  name: provider.name || undefined,
  type: provider.type || undefined,
  baseUrl: provider.base_url || undefined,
  apiKey: provider.api_key || undefined,
  headers: strings(provider.extra_headers),
  extraBody: provider.extra_body ?? {},
  systemPromptPrefix: provider.system_prompt_prefix || undefined,
  models: [...Map.groupBy(provider.models ?? [], ({ id }) => id).values()].map((same) => toModel(same.reduce(overlay))),
  disabled: provider.disable ?? false,
  origin,
});

function toSelected({ provider, model, ...tuning }: SelectedModelSettings): SelectedModel | undefined {
  if (!provider || !model) return undefined;
  const { reasoning_effort, think, max_tokens, temperature, top_p } = tuning;
  const [effort, maxTokens] = [reasoning_effort || undefined, max_tokens || undefined];
  return { provider, model, effort, think, maxTokens, temperature, topP: top_p };
}

function toMcp(server: McpSettings, origin: FileOrigin): McpServerConfig | undefined {
  const { type, command, url, oauth_client_id: clientId } = server;
  // The entry only restricts a server that is not defined, or that waits for trust.
  if (!type && !command && !url && (server.disabled || server.disabled_tools)) return undefined;
  const oauth = { clientId, clientSecret: server.oauth_client_secret, callbackPort: server.oauth_callback_port };
  return {
    type,
    command,
    args: server.args ?? [],
    env: strings(server.env),
    url,
    headers: strings(server.headers),
    oauth: (server.oauth ?? clientId) ? oauth : undefined,
    disabled: server.disabled ?? false,
    disabledTools: server.disabled_tools ?? [],
    enabledTools: server.enabled_tools?.length ? server.enabled_tools : undefined,
    timeoutSeconds: server.timeout || undefined,
    origin,
  };
}

const toLsp = (server: LspSettings, origin: FileOrigin): LspServerConfig => ({
  command: server.command || undefined,
  args: server.args,
  env: strings(server.env),
  filetypes: server.filetypes,
  rootMarkers: server.root_markers,
  initOptions: server.init_options,
  settings: server.options,
  disabled: server.disabled ?? false,
  timeoutSeconds: server.timeout || undefined,
  origin,
});

/** An entry of .mcp.json is whole. It must not be sent the headers of another server of its name, whose limits stay. */
const withoutReplaced = (servers: PartOf<'mcp'>[]) =>
  servers.map((part, at) => {
    const replaces = ({ name, origin, needsTrust }: Part) =>
      name === part.name && needsTrust && origin !== part.origin && formatOf(origin.file) === '.mcp.json';
    const { disabled, disabled_tools, enabled_tools } = part.value;
    return servers.slice(at + 1).some(replaces)
      ? { ...part, value: { disabled, disabled_tools, enabled_tools } }
      : part;
  });

/** The parts that apply, in the order of their files. */
export function merge(parts: Part[], isBroken = false): Config {
  const of = <Kind extends Part['kind']>(kind: Kind) =>
    parts.filter((part): part is PartOf<Kind> => part.kind === kind);
  const distinct = (list: { value: string }[]) => [...new Set(list.map(({ value }) => value))];
  return {
    providers: byName(of('provider'), toProvider),
    models: byName(of('model'), toSelected),
    mcp: byName(withoutReplaced(of('mcp')), toMcp),
    lsp: byName(of('lsp'), toLsp),
    rules: [...new Map(of('rule').map(({ name, value }) => [name, value.rule])).values()],
    hooks: of('hook').map(({ value, origin }) => ({ ...value, origin })),
    env: Object.fromEntries(of('variable').map(({ name, value, origin }) => [name, { value, origin }])),
    scripts: of('script').flatMap(({ value, origin }) => scriptsOf({ command: value }, dirname(origin.file))),
    isBroken,
    defaultMode: of('defaultMode').at(-1)?.value ?? 'ask',
    worktreeSetup: of('worktreeSetup').at(-1)?.value,
    disabledTools: [...new Set(distinct(of('disabledTool')).flatMap((tool) => [tool, ...toolsDerivedFrom(tool)]))],
    bans: { add: distinct(of('ban')), lift: distinct(of('liftedBan')) },
    contextPaths: distinct(of('contextPath')),
    skillsPaths: distinct(of('skillsPath')),
    autoLsp: of('autoLsp').at(-1)?.value ?? true,
    autoCompact: of('autoCompact').at(-1)?.value ?? true,
    initializeAs: of('initializeAs').at(-1)?.value ?? 'AGENTS.md',
  };
}
