import type { JsonObject } from '#shared/json.ts';
import { messageOf } from '#shared/text.ts';
import type { Environment, Host } from '../../base/context.ts';
import { rememberSecret, rememberSecretHeaders } from '../../base/known-secrets.ts';
import { ModelError } from '../agent/model.ts';
import type { ProviderConfig } from '../config/config.ts';
import { UnsetVariable } from '../config/expand.ts';
import { isLocalPreset, type Preset, presetAt, presetNamed } from './presets.ts';

/** A provider, ready to be called. */
export interface Endpoint {
  id: string;
  name: string;
  /** As in crush.json. */
  type: string;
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

const TYPES =
  /^(openai|openai-compat|anthropic|azure|bedrock|vercel|openrouter|gemini|google|ollama|llamacpp|lmstudio|litellm|omlx)$/;

/** The address is part of the name, so no change to crush.json can send a stored key elsewhere. */
export const storedKeyName = ({ id, url }: Pick<Endpoint, 'id' | 'url'>): string => `model-key ${url.href} ${id}`;

function parseBaseUrl(id: string, text: string, type: string, named: Preset | undefined): URL {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ModelError('config', `The base_url of provider "${id}" must start with http:// or https://.`);
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  url.pathname = type === 'anthropic' && !path.endsWith('/v1') ? `${path}/v1` : path;
  if (type === 'azure') {
    // The portal shows addresses of the versioned API. The one beside them takes any deployment as the model.
    url.pathname = `${path.replace(/\/openai(\/.*)?$/, '')}/openai/v1`;
    url.searchParams.delete('api-version');
  }
  // Ollama and LM Studio show their address without the path, and Crush has that of Gemini's native API.
  const known = presetAt(url) ?? (isLocalPreset(named) || type === 'bedrock' ? named : undefined);
  if (known?.baseUrl && (url.pathname === '/' || known.id === 'gemini')) url.pathname = new URL(known.baseUrl).pathname;
  return url;
}

/** MiniMax, Azure and the like also speak Chat Completions, and so may a gateway that is named after one of them. */
function presetType(preset: Preset | undefined, baseUrl = ''): string {
  const isCompatible = /\/v1\/?$/.test(baseUrl) && !baseUrl.includes('/anthropic');
  return preset && (!isCompatible || /^(anthropic|openai|openrouter)$/.test(preset.id)) ? preset.type : 'openai-compat';
}

function presetAddress({ id, baseUrl, addressVariable = '' }: Preset, environment: Environment): string {
  const region = environment.AWS_REGION || environment.AWS_DEFAULT_REGION || '';
  const followsRegion = id === 'bedrock' ? /^[a-z\d-]+$/ : id === 'bedrock-europe' && /^eu-[a-z\d-]+$/;
  if (followsRegion && followsRegion.test(region)) return baseUrl.replace(/\.[\w-]+\./, `.${region}.`);
  return environment[addressVariable] || baseUrl;
}

/** A variable such as OPENAI_API_KEY goes only to its own service, or where the user's environment says that is. */
export function keyVariablesOf({ url, preset, environment }: Endpoint): string[] {
  const isNamedThere = URL.parse(environment[preset?.addressVariable ?? ''] ?? '')?.origin === url.origin;
  return (isNamedThere ? preset : presetAt(url))?.keyVariables ?? [];
}

async function findKey(endpoint: Endpoint, configured: string | undefined, host: Host, expand: Expand) {
  const { id, name, environment } = endpoint;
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
  if (failure) return { missingKey: `The api_key of provider "${id}" gave no key: ${failure}. ${whereKeysGo()}` };

  const variables = keyVariablesOf(endpoint);
  for (const variable of variables) {
    const value = environment[variable]?.trim();
    if (value) return { key: { value, source: 'environment' as const, variable } };
  }
  const hasKeyHeader = Object.keys(endpoint.headers).some((header) => /^authorization$|api-key$/.test(header));
  if (variables.length === 0 || hasKeyHeader) return {};
  return { missingKey: `${name} needs an API key. ${whereKeysGo(variables[0])}` };
}

const whereKeysGo = (variable = 'the variable that api_key names') =>
  `Add one in the window's Settings > Models, or set ${variable}.`;

/** Fills in what crush.json leaves out from the preset of the same id or type. */
export async function resolveEndpoint(
  id: string,
  settings: ProviderSettings,
  host: Host,
  expand: Expand,
): Promise<Endpoint> {
  const isGoogle = settings.type === 'google' || settings.type === 'gemini';
  const named = presetNamed(id) ?? presetNamed(isGoogle ? 'gemini' : settings.type);
  const environment = await host.environment();
  const type = settings.type ?? presetType(named, settings.baseUrl);
  if (!TYPES.test(type)) {
    throw new ModelError(
      'config',
      `Provider "${id}" has the type "${type}", which Lathe does not support. ` +
        'Use "openai", "anthropic" or, if the service has a Chat Completions endpoint, "openai-compat".',
    );
  }
  const expandField = (field: string, value: string) =>
    expand(value).catch((error: unknown) => {
      if (error instanceof UnsetVariable && field !== 'base_url') return '';
      throw new ModelError('config', `The ${field} of provider "${id}" could not be read: ${messageOf(error)}`);
    });
  const baseUrl = settings.baseUrl
    ? await expandField('base_url', settings.baseUrl)
    : named && presetAddress(named, environment);
  if (!baseUrl) throw new ModelError('config', `Provider "${id}" needs a base_url in crush.json.`);
  const url = parseBaseUrl(id, baseUrl, type, named);

  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(settings.headers ?? {})) {
    const expanded = (await expandField(`header ${name}`, value)).trim();
    // As in Crush, a header whose variable is not set is left out.
    if (expanded) headers[name.toLowerCase()] = expanded;
  }
  rememberSecretHeaders(headers, settings.headers);
  const endpoint: Endpoint = {
    id,
    name: settings.name ?? presetNamed(id)?.name ?? id,
    type,
    preset: presetAt(url) ?? named,
    url,
    headers,
    extraBody: settings.extraBody ?? {},
    environment,
  };
  return { ...endpoint, ...(await findKey(endpoint, settings.apiKey, host, expand)) };
}
