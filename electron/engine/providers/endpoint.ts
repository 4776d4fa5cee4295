import type { JsonObject } from '#shared/json.ts';
import { messageOf } from '#shared/text.ts';
import type { Environment, Host } from '../../base/context.ts';
import { rememberSecret, rememberSecretHeaders } from '../../base/known-secrets.ts';
import { ModelError } from '../agent/model.ts';
import type { ProviderConfig } from '../config/config.ts';
import { type Preset, presetAt, presetNamed } from './presets.ts';

/** A provider, ready to be called. */
export interface Endpoint {
  id: string;
  name: string;
  api: 'openai' | 'compatible' | 'anthropic';
  /** The known service whose habits it has. */
  preset?: Preset;
  url: URL;
  key?: { value: string; source: 'config' | 'store' | 'environment' | 'typed'; variable?: string };
  /** Why there is no key, if one is needed. */
  missingKey?: string;
  headers: Record<string, string>;
  extraBody: JsonObject;
  /** For the proxy variables. */
  environment: Environment;
}

export type Expand = (value: string) => Promise<string>;
export type ProviderSettings = Partial<Omit<ProviderConfig, 'origin'>>;

const APIS = new Map<string, Endpoint['api']>([
  ['openai', 'openai'],
  ['anthropic', 'anthropic'],
  ...['openai-compat', 'openrouter', 'gemini', 'google', 'ollama', 'llamacpp', 'lmstudio', 'litellm', 'omlx'].map(
    (type) => [type, 'compatible'] as const,
  ),
]);

/** The address is part of the name, so no change to crush.json can send a stored key elsewhere. */
export const storedKeyName = ({ id, url }: Pick<Endpoint, 'id' | 'url'>): string => `model-key ${url.href} ${id}`;

function parseBaseUrl(id: string, text: string, api: Endpoint['api']): URL {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ModelError('config', `The base_url of provider "${id}" must start with http:// or https://.`);
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  url.pathname = api === 'anthropic' && !path.endsWith('/v1') ? `${path}/v1` : path;
  return url;
}

async function findKey(endpoint: Endpoint, configured: string | undefined, host: Host, expand: Expand) {
  const { id, name, url, environment } = endpoint;
  // A key typed into the window is the later word: it is there to replace one that is wrong or missing.
  const stored = await host.capabilities.secrets?.get(storedKeyName(endpoint));
  if (stored) return { key: { value: stored, source: 'store' as const } };
  let failure: string | undefined;
  try {
    const value = configured && rememberSecret(await expand(configured)).trim();
    if (value) return { key: { value, source: 'config' as const } };
    if (configured) failure = 'it is empty';
  } catch (error) {
    failure = messageOf(error).replace(/\.$/, '');
  }
  if (failure) return { missingKey: `The api_key of provider "${id}" gave no key: ${failure}. ${whereKeysGo(host)}` };

  // A variable such as OPENAI_API_KEY goes to its own service only.
  const variables = presetAt(url)?.keyVariables ?? [];
  for (const variable of variables) {
    const value = environment[variable]?.trim();
    if (value) return { key: { value, source: 'environment' as const, variable } };
  }
  const hasKeyHeader = Object.keys(endpoint.headers).some((header) => /^authorization$|api-key$/.test(header));
  if (variables.length === 0 || hasKeyHeader) return {};
  return { missingKey: `${name} needs an API key. ${whereKeysGo(host, variables[0])}` };
}

function whereKeysGo({ capabilities }: Host, variable = 'the variable that api_key names'): string {
  return capabilities.secrets
    ? `Add one in Settings > Models, or set ${variable}.`
    : `\`lathe run\` cannot read keys saved in the window: set ${variable}, or put the key in crush.json.`;
}

/** Fills in what crush.json leaves out from the preset of the same id or type. */
export async function resolveEndpoint(
  id: string,
  settings: ProviderSettings,
  host: Host,
  expand: Expand,
): Promise<Endpoint> {
  const isGoogle = settings.type === 'google' || settings.type === 'gemini';
  const named = presetNamed(id) ?? presetNamed(isGoogle ? 'gemini' : settings.type);
  const type = settings.type ?? named?.type ?? 'openai-compat';
  const api = APIS.get(type);
  if (!api) {
    throw new ModelError(
      'config',
      `Provider "${id}" has the type "${type}", which Lathe does not support. ` +
        'Use "openai", "anthropic" or, if the service has a Chat Completions endpoint, "openai-compat".',
    );
  }
  const expandField = (field: string, value: string) =>
    expand(value).catch((error: unknown) => {
      throw new ModelError('config', `The ${field} of provider "${id}" could not be read: ${messageOf(error)}`);
    });
  const baseUrl = settings.baseUrl ? await expandField('base_url', settings.baseUrl) : named?.baseUrl;
  if (!baseUrl) throw new ModelError('config', `Provider "${id}" needs a base_url in crush.json.`);
  const url = parseBaseUrl(id, baseUrl, api);
  const service = presetAt(url);
  // Crush's address for Gemini is that of the native API, beside the compatible one.
  if (service?.id === 'gemini') url.pathname = new URL(service.baseUrl).pathname;
  // Ollama and LM Studio show their address without the path.
  const known = service ?? (named?.keyVariables.length === 0 ? named : undefined);
  if (known && url.pathname === '/') url.pathname = new URL(known.baseUrl).pathname;

  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(settings.headers ?? {})) {
    headers[name.toLowerCase()] = (await expandField(`header ${name}`, value)).trim();
  }
  rememberSecretHeaders(headers, settings.headers);
  const endpoint: Endpoint = {
    id,
    name: settings.name ?? presetNamed(id)?.name ?? id,
    api,
    preset: service ?? named,
    url,
    headers,
    extraBody: settings.extraBody ?? {},
    environment: await host.environment(),
  };
  return { ...endpoint, ...(await findKey(endpoint, settings.apiKey, host, expand)) };
}
