// A server of one's own may run a model with less context than it could take, or without its tools, and give no error.
import type { JsonObject } from '#shared/json.ts';
import { countOf } from '#shared/text.ts';
import type { Endpoint } from './endpoint.ts';
import { countIn, objectIn, objectsIn } from './loose-json.ts';
import { getJson } from './model-listing.ts';

const IDLE_MS = 3000;
/** Lathe's instructions and one file nearly fill a smaller one. */
const USABLE_WINDOW = 16_000;

const NO_TOOLS =
  "This model's chat template has no place for tools, so llama.cpp leaves them out and the model can only talk. " +
  'Pick another model, or give the server a template with --chat-template-file.';

interface Finding {
  /** Absent while the model is not loaded. */
  window?: number;
  warning?: string;
}

interface Probe {
  /** In place of the base URL's /v1. Without it, the base URL's list of models is asked. */
  path?: string;
  /** Nothing if the answer is not from such a server. */
  read(json: JsonObject, model: string): Finding | undefined;
}

function windowOf(stated: unknown, advice: string): Finding {
  const window = countIn(stated) || undefined;
  if (!window || window >= USABLE_WINDOW) return { window };
  return { window, warning: `The server gives this model only ${countOf(window, 'token')} of context. ${advice}` };
}

const PROBES: Probe[] = [
  {
    // llama.cpp and vLLM. A server with one model answers to any name.
    read({ data }, model) {
      const models = objectsIn(data);
      const entry = models.length === 1 ? models[0] : models.find(({ id }) => id === model);
      const stated = objectIn(entry?.meta).n_ctx ?? entry?.max_model_len;
      if (!stated && entry?.owned_by !== 'llamacpp') return undefined;
      return windowOf(stated, 'Restart it with more, such as `--ctx-size 32768` for llama.cpp.');
    },
  },
  {
    path: '/props',
    read: (json) => (objectIn(json.chat_template_caps).supports_tools === false ? { warning: NO_TOOLS } : undefined),
  },
  {
    path: '/api/ps',
    read({ models }, model) {
      if (!Array.isArray(models)) return undefined;
      const entry = objectsIn(models).find((each) => each.model === model || each.model === `${model}:latest`);
      return windowOf(entry?.context_length, 'Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more.');
    },
  },
  {
    path: '/api/v0/models',
    read({ data }, model) {
      const entry = objectsIn(data).find(({ id }) => id === model);
      if (!entry?.state) return undefined;
      return windowOf(entry.loaded_context_length, 'In LM Studio, load it with a context length of 32,768 or more.');
    },
  },
];

export class LocalServer {
  window?: number;
  readonly #endpoint: Endpoint;
  readonly #model: string;
  /** Those that may be meant for this kind of server. */
  readonly #probes = new Set(PROBES);
  readonly #answered = new Set<Probe>();
  readonly #told = new Set<string>();

  constructor(endpoint: Endpoint, model: string) {
    this.#endpoint = endpoint;
    this.#model = model;
  }

  /** Before the first request, when the server may be down or the model not yet loaded. */
  async measure(): Promise<void> {
    await Promise.all(PROBES.map((probe) => this.#ask(probe)));
  }

  /** After each reply, since the user may have restarted the server. Returns what the user has yet to be told. */
  async measureAgain(signal: AbortSignal): Promise<string[]> {
    const findings = await Promise.all([...this.#probes].map((probe) => this.#ask(probe, signal)));
    for (const probe of this.#probes) if (!this.#answered.has(probe) && !signal.aborted) this.#probes.delete(probe);
    const warnings = findings.flatMap((finding) => finding?.warning ?? []).filter((text) => !this.#told.has(text));
    for (const text of warnings) this.#told.add(text);
    return warnings;
  }

  async #ask(probe: Probe, signal?: AbortSignal): Promise<Finding | undefined> {
    const url = new URL(this.#endpoint.url);
    if (probe.path) url.pathname = url.pathname.replace(/\/v1$/, '');
    const request = { path: probe.path ?? '/models', signal, idleMs: IDLE_MS };
    // A server lacks most of these paths. Any other fault is the chat request's to report.
    const json = await getJson({ ...this.#endpoint, url }, 'openai', request).catch(() => undefined);
    const finding = probe.read(objectIn(json), this.#model);
    if (finding) this.#answered.add(probe);
    this.window = finding?.window ?? this.window;
    return finding;
  }
}
