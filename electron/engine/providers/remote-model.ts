import type { ModelChoice, Usage } from '#shared/model.ts';
import { countOf } from '#shared/text.ts';
import { isLoopback } from '../../base/loopback.ts';
import { type DeltaSink, type Message, type Model, ModelError, type ModelRequest, type Reply } from '../agent/model.ts';
import type { ModelConfig, SelectedModel } from '../config/config.ts';
import type { Endpoint } from './endpoint.ts';
import { exchange } from './exchange.ts';
import { forGemini } from './gemini-schema.ts';
import { describeClaude, type ModelFacts, ollamaWindow } from './model-listing.ts';
import { costAt, lookUp } from './prices.ts';
import type { Protocol, Target } from './protocol.ts';
import { type Omission, wireHistory } from './wire-history.ts';

/** Signed reasoning goes stale in ways that we cannot see, such as a key from another account. */
const STALE_REASONING = /bound to a different conversation|invalid .?signature|thought.signature|encrypted.content/i;
/** Too large, too many or damaged. Left in the history, one would fail every later request. */
const IMAGE_REFUSED = /image|multimodal|\b(media|vision)/i;
/** OpenAI shows summaries of reasoning only to verified organisations. */
const SUMMARY_REFUSED = /verified to generate reasoning summaries/i;

/** Lathe's instructions and one file nearly fill a smaller one. */
const USABLE_WINDOW = 16_000;

const hasImages = (message: Message) => message.role !== 'assistant' && message.images.length > 0;

export interface ModelSettings {
  endpoint: Endpoint;
  choice: ModelChoice;
  /** Its entry in the provider's `models`. */
  listed?: ModelConfig;
  /** Its entry as the large or the small model. */
  selected?: SelectedModel;
  systemPromptPrefix?: string;
}

/** With the type `openai`, people also reach proxies that serve other models, and those speak Chat Completions. */
export function loadProtocol({ api, url }: Endpoint, model: string): Promise<{ protocol: Protocol }> {
  if (api === 'anthropic') return import('./anthropic/protocol.ts');
  const isOpenAi = url.hostname.endsWith('.openai.com') || /^(gpt-(?!oss|3)|o\d|codex)/.test(model);
  return api === 'openai' && isOpenAi ? import('./responses/protocol.ts') : import('./chat/protocol.ts');
}

export class RemoteModel implements Model {
  readonly #settings: ModelSettings;
  readonly #protocol: Protocol;
  #described?: ModelFacts;
  #loadedWindow?: number;
  #publishedWindow?: number;
  #summaryRefused = false;

  constructor(settings: ModelSettings, protocol: Protocol) {
    this.#settings = settings;
    this.#protocol = protocol;
  }

  get choice() {
    return this.#settings.choice;
  }

  get contextWindow() {
    const told = this.#described?.contextWindow || this.#loadedWindow;
    return this.#settings.listed?.contextWindow || told || this.#publishedWindow;
  }

  get takesImages() {
    const { listed, endpoint, choice } = this.#settings;
    return (
      listed?.takesImages ??
      (this.#protocol.name !== 'chat' ||
        endpoint.preset?.id === 'gemini' ||
        /claude|gemini|gpt-[4-9]/.test(choice.model))
    );
  }

  async stream(request: ModelRequest, sink: DeltaSink, signal: AbortSignal): Promise<Reply> {
    const { endpoint, choice, systemPromptPrefix } = this.#settings;
    const system = systemPromptPrefix ? `${systemPromptPrefix}\n\n${request.system}` : request.system;
    if (endpoint.api === 'anthropic') this.#described ??= await describeClaude(endpoint, choice.model, signal);
    const reply = await this.#ask({ ...request, system }, sink, signal);
    // Nobody would see a warning that came with a title or a summary.
    const warning =
      endpoint.preset?.id === 'ollama' && request.tools.length > 0 ? await this.#measureOllama(signal) : undefined;
    return { warning, ...reply, usage: reply.usage && (await this.#priced(reply.usage)) };
  }

  /** Warns once of a window that is too small. It changes when the user restarts Ollama. */
  async #measureOllama(signal: AbortSignal): Promise<string | undefined> {
    const window = await ollamaWindow(this.#settings.endpoint, this.choice.model, signal);
    if (!window || window === this.#loadedWindow) return undefined;
    this.#loadedWindow = window;
    const size = `Ollama gives this model only ${countOf(window, 'token')} of context.`;
    return window < USABLE_WINDOW ? `${size} Restart it with OLLAMA_CONTEXT_LENGTH=32768 or more.` : undefined;
  }

  /** Asks again at once when the service refuses something that the request can do without. */
  async #ask(request: ModelRequest, sink: DeltaSink, signal: AbortSignal, omit?: Omission): Promise<Reply> {
    const protocol = this.#protocol;
    const target = this.#target();
    const isGemini = target.endpoint.preset?.id === 'gemini' || /gemini/i.test(target.choice.model);
    const tools = request.tools.map((tool) => (isGemini ? { ...tool, parameters: forGemini(tool.parameters) } : tool));
    const send = protocol.sender(
      { system: request.system, tools, history: wireHistory(request.messages, target, omit) },
      target,
    );
    try {
      const reply = await exchange(target.endpoint, send, (http) => protocol.read(http, sink, target), { signal });
      // The mark keeps what was refused out of later requests too.
      const replay = omit ? { ...reply.replay, omit } : reply.replay;
      return { ...reply, replay: replay && { ...replay, protocol: protocol.name } };
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'rejected') throw error;
      if (!omit && STALE_REASONING.test(error.message)) return this.#ask(request, sink, signal, 'reasoning');
      const sentImages = omit !== 'images' && target.takesImages && request.messages.some(hasImages);
      if (sentImages && IMAGE_REFUSED.test(error.message)) {
        const warning = `The chat's images so far are left out, since one was refused. ${error.message}`;
        return { ...(await this.#ask(request, sink, signal, 'images')), warning };
      }
      if (this.#summaryRefused || !SUMMARY_REFUSED.test(error.message)) throw error;
      this.#summaryRefused = true;
      return this.#ask(request, sink, signal, omit);
    }
  }

  #target(): Target {
    const { endpoint, choice, listed, selected } = this.#settings;
    return {
      endpoint,
      choice,
      protocol: this.#protocol.name,
      takesImages: this.takesImages,
      maxTokens: selected?.maxTokens || listed?.maxTokens || this.#described?.maxTokens,
      canReason: listed?.canReason,
      think: selected?.think,
      thinkingTypes: this.#described?.thinkingTypes,
      summaryRefused: this.#summaryRefused,
      temperature: selected?.temperature,
      topP: selected?.topP,
    };
  }

  async #priced(usage: Usage): Promise<Usage> {
    const { endpoint, choice, listed } = this.#settings;
    const isOwnHardware = isLoopback(endpoint.url) && endpoint.preset?.keyVariables.length === 0;
    const cost = listed?.price ? costAt(listed.price, usage) : (usage.cost ?? (isOwnHardware ? 0 : undefined));
    const published = cost === undefined || !this.contextWindow ? await lookUp(endpoint, choice.model, usage) : {};
    this.#publishedWindow ??= published.contextWindow;
    return { ...usage, cost: cost ?? published.cost };
  }
}
