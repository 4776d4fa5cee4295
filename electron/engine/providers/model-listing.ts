// What a service says about its models.
import type { JsonObject } from '#shared/json.ts';
import { ModelError } from '../agent/model.ts';
import type { ModelConfig } from '../config/config.ts';
import type { Endpoint } from './endpoint.ts';
import { exchange, type Send } from './exchange.ts';
import { countIn, isObject, objectIn, objectsIn, textIn } from './loose-json.ts';

const LIST_IDLE_MS = 15_000;
const DESCRIBE_IDLE_MS = 5000;
/** A model's own limit can be most of its window, and some services count it against the window. */
const USUAL_MAX_TOKENS = 32_000;
const CLAUDE_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|moderation|transcribe|realtime|rerank|imagen|gpt-image|gpt-audio|sora|veo-|davinci|babbage/i;

export interface ModelFacts extends ModelConfig {
  thinkingTypes?: string[];
}

const supported = (capabilities: unknown) =>
  Object.entries(objectIn(capabilities)).flatMap(([name, each]) => (objectIn(each).supported ? name : []));

function claudeFacts(entry: JsonObject): Partial<ModelFacts> {
  const maxTokens = Math.min(countIn(entry.max_tokens), USUAL_MAX_TOKENS) || undefined;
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

function factsOf({ api }: Endpoint, entry: JsonObject): ModelFacts {
  const inputs = objectIn(entry.architecture).input_modalities;
  const window = entry.max_input_tokens ?? entry.context_length ?? entry.context_window ?? entry.max_model_len;
  return {
    id: textIn(entry.id).replace(/^models\//, ''),
    name: textIn(entry.display_name ?? entry.name) || undefined,
    contextWindow: countIn(window) || undefined,
    takesImages: Array.isArray(inputs) ? inputs.includes('image') : undefined,
    ...(api === 'anthropic' && claudeFacts(entry)),
  };
}

async function getter({ api }: Endpoint, path: string): Promise<Send> {
  if (api === 'anthropic') {
    const { AnthropicClient } = await import('./anthropic/client.ts');
    return (options) => new AnthropicClient(options).get(`/v1${path}`);
  }
  const { OpenAiClient } = await import('./openai-client.ts');
  return (options) => new OpenAiClient(options).get(path);
}

const get = async (endpoint: Endpoint, { path, ...limits }: { path: string; signal: AbortSignal; idleMs: number }) =>
  exchange(endpoint, await getter(endpoint, path), ({ json }) => json, limits);

/** The models that can hold a chat, the newest first. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  if (endpoint.missingKey) throw new ModelError('config', endpoint.missingKey);
  const path = endpoint.api === 'anthropic' ? '/models?limit=1000' : '/models';
  const json = await get(endpoint, { path, signal, idleMs: LIST_IDLE_MS });
  return objectsIn(Array.isArray(json) ? json : objectIn(json).data)
    .filter(({ supported_parameters: takes }) => !Array.isArray(takes) || takes.includes('tools'))
    .toSorted((a, b) => countIn(b.created) - countIn(a.created))
    .map((entry) => factsOf(endpoint, entry))
    .filter(({ id }) => id && !NOT_FOR_CHAT.test(id));
}

/** Claude's models differ in the thinking that they accept, and its service says which. A gateway may not. */
export async function describeClaude(endpoint: Endpoint, id: string, signal: AbortSignal): Promise<ModelFacts> {
  const request = { path: `/models/${encodeURIComponent(id)}`, signal, idleMs: DESCRIBE_IDLE_MS };
  try {
    return factsOf(endpoint, objectIn(await get(endpoint, request)));
  } catch (error) {
    const isAnthropic = endpoint.url.hostname.endsWith('.anthropic.com');
    if (error instanceof ModelError && (!isAnthropic || error.kind === 'rejected')) return { id };
    throw error;
  }
}

/** Ollama drops what exceeds its window without an error, and tells the size only of a model that is loaded. */
export async function ollamaWindow(endpoint: Endpoint, id: string, signal: AbortSignal): Promise<number | undefined> {
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(/\/v1$/, '');
  const request = { path: '/api/ps', signal, idleMs: DESCRIBE_IDLE_MS };
  // Older versions and proxies lack this path.
  const json = await get({ ...endpoint, url }, request).catch(() => undefined);
  const loaded = objectsIn(objectIn(json).models).find(({ model }) => model === id || model === `${id}:latest`);
  return countIn(loaded?.context_length) || undefined;
}
