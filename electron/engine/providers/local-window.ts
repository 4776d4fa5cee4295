// A server of one's own runs a model with less context than the model could take, and may cut the rest in silence.
import type { Json } from '#shared/json.ts';
import { countOf } from '#shared/text.ts';
import { ModelError } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { countIn, objectIn, objectsIn } from './loose-json.ts';
import { getJson } from './model-listing.ts';

const IDLE_MS = 3000;
/** Lathe's instructions and one file nearly fill a smaller one. */
const USABLE_WINDOW = 16_000;

interface Probe {
  /** In place of the base URL's /v1. Without it, the base URL's list of models is asked. */
  path?: string;
  /** Nothing if the answer is not from such a server, and 0 while the model is not loaded. */
  read(json: Json | undefined, model: string): number | undefined;
  advice: string;
}

const PROBES: Probe[] = [
  {
    // llama.cpp and vLLM. A server with one model answers to any name.
    read(json, model) {
      const models = objectsIn(objectIn(json).data);
      const entry = models.length === 1 ? models[0] : models.find(({ id }) => id === model);
      const window = countIn(objectIn(entry?.meta).n_ctx ?? entry?.max_model_len);
      return window || (entry?.owned_by === 'llamacpp' ? 0 : undefined);
    },
    advice: 'Restart it with more, such as `--ctx-size 32768` for llama.cpp.',
  },
  {
    path: '/api/ps',
    read(json, model) {
      const { models } = objectIn(json);
      const entry = objectsIn(models).find((each) => each.model === model || each.model === `${model}:latest`);
      return Array.isArray(models) ? countIn(entry?.context_length) : undefined;
    },
    advice: 'Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more.',
  },
  {
    path: '/api/v0/models',
    read(json, model) {
      const entry = objectsIn(objectIn(json).data).find(({ id }) => id === model);
      return entry?.state ? countIn(entry.loaded_context_length) : undefined;
    },
    advice: 'In LM Studio, load it with a context length of 32,768 or more.',
  },
];

export class LocalWindow {
  tokens?: number;
  readonly #endpoint: Endpoint;
  readonly #model: string;
  /** Those that the server has not yet turned down. */
  readonly #probes = new Set(PROBES);
  #warning?: string;

  constructor(endpoint: Endpoint, model: string) {
    this.#endpoint = endpoint;
    this.#model = model;
  }

  /** The window is known only once the model is loaded, and changes when the user restarts the server. */
  async measure(signal?: AbortSignal): Promise<void> {
    await Promise.all([...this.#probes].map((probe) => this.#ask(probe, signal)));
  }

  /** Tells of a window that is too small, once for each size. */
  takeWarning(): string | undefined {
    const warning = this.#warning;
    this.#warning = undefined;
    return warning;
  }

  async #ask(probe: Probe, signal?: AbortSignal): Promise<void> {
    const url = new URL(this.#endpoint.url);
    if (probe.path) url.pathname = url.pathname.replace(/\/v1$/, '');
    const request = { path: probe.path ?? '/models', signal, idleMs: IDLE_MS };
    const tokens = await getJson({ ...this.#endpoint, url }, 'openai', request).then(
      (json) => probe.read(json, this.#model),
      // Most servers lack two of the three paths. Any other fault is the chat request's to report.
      (error: unknown) => (error instanceof ModelError && error.kind === 'loading' ? 0 : undefined),
    );
    if (tokens === undefined && !this.tokens) this.#probes.delete(probe);
    if (!tokens || tokens === this.tokens) return;
    this.tokens = tokens;
    const size = `${this.#endpoint.name} gives this model only ${countOf(tokens, 'token')} of context.`;
    this.#warning = tokens < USABLE_WINDOW ? `${size} ${probe.advice}` : undefined;
  }
}
