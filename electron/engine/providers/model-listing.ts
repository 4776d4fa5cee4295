// What a service says about its models.
import { isObject, type JsonObject } from '#shared/json.ts';
import { ModelError } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { exchange, type Send } from './exchange.ts';
import { countIn, objectIn, objectsIn, textIn } from './loose-json.ts';
import { catalogModels, type ModelFacts } from './model-catalog.ts';
import { presetAt } from './presets.ts';

const LIST_IDLE_MS = 15_000;
const DESCRIBE_IDLE_MS = 5000;
const CLAUDE_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|moderation|transcribe|realtime|rerank|imagen|gpt-image|gpt-audio|sora|veo-|davinci|babbage/i;

const supported = (capabilities: unknown) =>
  Object.entries(objectIn(capabilities)).flatMap(([name, each]) => (objectIn(each).supported ? name : []));

function claudeFacts(entry: JsonObject): Partial<ModelFacts> {
  const maxTokens = countIn(entry.max_tokens) || undefined;
  if (!isObject(entry.capabilities)) return { maxTokens };
  const thinkingTypes = supported(objectIn(entry.capabilities.thinking).types);
  const efforts = supported(entry.capabilities.effort);
  const budgets = thinkingTypes.includes('enabled') ? ['low', 'medium', 'high'] : [];
  return {
    maxTokens,
    thinkingTypes,
    efforts: efforts.length > 0 ? CLAUDE_EFFORTS.filter((effort) => efforts.includes(effort)) : budgets,
    takesImages: supported(entry.capabilities).includes('image_input'),
  };
}

type Sdk = 'openai' | 'anthropic';

function factsOf(sdk: Sdk, entry: JsonObject): ModelFacts {
  const inputs = objectIn(entry.architecture).input_modalities;
  const window = entry.max_input_tokens ?? entry.context_length ?? entry.context_window ?? entry.max_model_len;
  return {
    id: textIn(entry.id).replace(/^models\//, ''),
    name: textIn(entry.display_name ?? entry.name) || undefined,
    contextWindow: countIn(window) || undefined,
    takesImages: Array.isArray(inputs) ? inputs.includes('image') : undefined,
    ...(sdk === 'anthropic' && claudeFacts(entry)),
  };
}

async function getter(sdk: Sdk, path: string): Promise<Send> {
  if (sdk === 'anthropic') {
    const { AnthropicClient } = await import('./anthropic/client.ts');
    return (options) => new AnthropicClient(options).get(`/v1${path}`);
  }
  const { OpenAiClient } = await import('./openai-client.ts');
  return (options) => new OpenAiClient(options).get(path);
}

export const getJson = async (
  endpoint: Endpoint,
  sdk: Sdk,
  { path, ...limits }: { path: string; signal?: AbortSignal; idleMs: number },
) => exchange(endpoint, await getter(sdk, path), ({ json }) => json, limits);

/** The models that can hold a chat, the newest first. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  if (endpoint.missingKey) throw new ModelError('config', endpoint.missingKey);
  const published = catalogModels(presetAt(endpoint.url));
  // Bedrock's own list has other ids than those in crush.json.
  if (endpoint.type === 'bedrock' && published.length > 0)
    return published.filter(({ id }) => /anthropic|openai/.test(id));
  const sdk = endpoint.type === 'anthropic' ? 'anthropic' : 'openai';
  const path = sdk === 'anthropic' ? '/models?limit=1000' : '/models';
  const json = await getJson(endpoint, sdk, { path, signal, idleMs: LIST_IDLE_MS }).catch((error: unknown) => {
    // Some services have no list.
    if (published.length === 0 || !(error instanceof ModelError) || error.kind !== 'rejected') throw error;
  });
  if (json === undefined) return published;
  return objectsIn(Array.isArray(json) ? json : objectIn(json).data)
    .filter(({ supported_parameters: takes }) => !Array.isArray(takes) || takes.includes('tools'))
    .toSorted((a, b) => countIn(b.created) - countIn(a.created))
    .map((entry) => factsOf(sdk, entry))
    .filter(({ id }) => id && !NOT_FOR_CHAT.test(id));
}

/** Claude's models differ in the thinking that they accept, and its service says which. A gateway may not. */
export async function describeClaude(endpoint: Endpoint, id: string, signal: AbortSignal): Promise<ModelFacts> {
  const request = { path: `/models/${encodeURIComponent(id)}`, signal, idleMs: DESCRIBE_IDLE_MS };
  try {
    return factsOf('anthropic', objectIn(await getJson(endpoint, 'anthropic', request)));
  } catch (error) {
    const isAnthropic = endpoint.url.hostname.endsWith('.anthropic.com');
    if (error instanceof ModelError && (!isAnthropic || error.kind === 'rejected')) return { id };
    throw error;
  }
}
