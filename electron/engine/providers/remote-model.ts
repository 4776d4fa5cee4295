import { isDeepStrictEqual } from 'node:util';
import type { ModelChoice, Usage } from '#shared/model.ts';
import { isLoopback } from '../../base/loopback.ts';
import type { DeltaSink, Model, ModelError, ModelRequest, Reply } from '../agent/model.ts';
import type { ModelConfig, SelectedModel } from '../config/config.ts';
import type { Endpoint } from './endpoint.ts';
import { exchange } from './exchange.ts';
import { LocalServer } from './local-server.ts';
import { costAt, mergeFacts, type ModelFacts, publishedFacts } from './model-catalog.ts';
import { describeClaude } from './model-listing.ts';
import { isLocalPreset, presetAt } from './presets.ts';
import { type Protocol, type Target, withExtras } from './protocol.ts';
import { isLasting, type Repair, repairsFor, warningOf, withoutRefusedFields } from './repairs.ts';
import { type Route, routeOf } from './route.ts';
import { schemaFor } from './tool-schemas.ts';
import { omissionIn, wireHistory } from './wire-history.ts';

/** A model's own limit on a reply can be most of its window, and some services count it against the window. */
const USUAL_MAX_TOKENS = 32_000;

/** Each SDK loads only when a model needs it. */
const PROTOCOLS = {
  chat: () => import('./chat/protocol.ts'),
  responses: () => import('./responses/protocol.ts'),
  anthropic: () => import('./anthropic/protocol.ts'),
};

export interface ModelSettings {
  endpoint: Endpoint;
  choice: ModelChoice;
  /** Its entry in the provider's `models`. */
  listed?: ModelConfig;
  /** Its entry as the large or the small model. */
  selected?: SelectedModel;
  systemPromptPrefix?: string;
}

export async function openModel(settings: ModelSettings): Promise<Model> {
  const { endpoint, choice } = settings;
  const service = presetAt(endpoint.url);
  const published = publishedFacts(service, choice.model);
  const route = routeOf(endpoint, published);
  const mayBeOwnServer =
    isLoopback(endpoint.url) || endpoint.url.protocol === 'http:' || isLocalPreset(endpoint.preset);
  const localServer = mayBeOwnServer ? new LocalServer(endpoint, choice.model) : undefined;
  const [{ protocol }] = await Promise.all([PROTOCOLS[route.protocol](), localServer?.measure()]);
  return new RemoteModel(settings, { route, protocol, published, localServer });
}

interface Parts {
  route: Route;
  protocol: Protocol;
  published: ModelFacts;
  localServer?: LocalServer;
}

class RemoteModel implements Model {
  readonly #settings: ModelSettings;
  readonly #parts: Parts;
  /** What the service has been found to need. */
  readonly #repairs: Set<Repair>;
  /** What a service that speaks Messages says of the model. */
  #described?: ModelFacts;

  constructor(settings: ModelSettings, parts: Parts) {
    this.#settings = settings;
    this.#parts = parts;
    this.#repairs = new Set(settings.endpoint.preset?.repairs);
  }

  get choice() {
    return this.#settings.choice;
  }

  get #facts(): ModelFacts {
    return mergeFacts(this.choice.model, this.#parts.published, this.#described, this.#settings.listed);
  }

  get contextWindow() {
    const loaded = this.#parts.localServer?.window;
    return loaded
      ? Math.min(loaded, this.#settings.listed?.contextWindow || Infinity)
      : this.#facts.contextWindow || undefined;
  }

  get takesImages() {
    return (
      this.#facts.takesImages ??
      (this.#parts.route.protocol !== 'chat' || this.#settings.endpoint.preset?.id === 'gemini')
    );
  }

  costOf(usage: Usage): number | undefined {
    const { endpoint, listed } = this.#settings;
    if (listed?.price) return costAt(listed.price, usage);
    const { price } = this.#parts.published;
    const isOwnHardware =
      this.#parts.localServer?.window || (isLoopback(endpoint.url) && isLocalPreset(endpoint.preset));
    return usage.cost ?? (price ? costAt(price, usage) : isOwnHardware ? 0 : undefined);
  }

  async stream(request: ModelRequest, sink: DeltaSink, signal: AbortSignal): Promise<Reply> {
    const { route, localServer } = this.#parts;
    const { systemPromptPrefix } = this.#settings;
    const system = systemPromptPrefix ? `${systemPromptPrefix}\n\n${request.system}` : request.system;
    if (route.protocol === 'anthropic') this.#described ??= await describeClaude(route.endpoint, route.model, signal);
    const { warning, usage, ...reply } = await this.#askWithRepairs({ ...request, system }, sink, signal);
    // Nobody would see a warning that came with a title or a summary.
    const ofServer = request.tools.length > 0 ? await localServer?.measureAgain(signal) : undefined;
    const warnings = [warning, ...(ofServer ?? [])].filter(Boolean);
    return {
      ...reply,
      warning: warnings.join(' ') || undefined,
      usage: usage && { ...usage, cost: this.costOf(usage) },
    };
  }

  /** Asks again at once when the service refuses something that the request can do without, or put another way. */
  async #askWithRepairs(request: ModelRequest, sink: DeltaSink, signal: AbortSignal): Promise<Reply> {
    const { protocol, route } = this.#parts;
    const applied: { repair: Repair; error: ModelError }[] = [];
    const tried = new Set<Repair>();
    const targetWith = (...more: Repair[]) =>
      this.#target(new Set([...this.#repairs, ...applied.map(({ repair }) => repair), ...more]));
    for (;;) {
      const target = targetWith();
      try {
        const send = protocol.sender(this.#body(request, target));
        const reply = await exchange(route.endpoint, send, (http) => protocol.read(http, sink, target), { signal });
        for (const { repair, error } of applied) if (isLasting(repair, error)) this.#repairs.add(repair);
        // The mark keeps what was refused out of later requests too.
        const omit = omissionIn(target.repairs);
        const replay = omit ? { ...reply.replay, omit } : reply.replay;
        const warnings = [reply.warning, ...applied.map(({ repair, error }) => warningOf(repair, error))];
        const warning = warnings.filter(Boolean).join(' ');
        return { ...reply, warning, replay: replay && { ...replay, protocol: route.protocol } };
      } catch (error) {
        const candidates = repairsFor(error).filter((repair) => !tried.has(repair));
        if (candidates.length === 0) throw error;
        const refusal = error as ModelError;
        // The same words again show that the last repair did not help.
        if (applied.at(-1)?.error.message === refusal.message) applied.pop();
        const body = this.#body(request, targetWith());
        const repair = candidates.find((each) => !isDeepStrictEqual(this.#body(request, targetWith(each)), body));
        if (!repair) throw error;
        tried.add(repair);
        applied.push({ repair, error: refusal });
      }
    }
  }

  #body({ system, tools, messages }: ModelRequest, target: Target): object {
    const offered = tools.map((tool) => ({ ...tool, parameters: schemaFor(tool.parameters, target.repairs) }));
    const body = this.#parts.protocol.body({ system, tools: offered, history: wireHistory(messages, target) }, target);
    return withExtras(withoutRefusedFields(body, target.repairs), target);
  }

  #target(repairs: ReadonlySet<Repair>): Target {
    const { choice, selected } = this.#settings;
    const { canReason, thinkingTypes } = this.#facts;
    return {
      ...this.#parts.route,
      choice,
      repairs,
      effort: canReason === false ? undefined : choice.effort,
      takesImages: this.takesImages,
      maxTokens: repairs.has('default-reply-limit') ? undefined : this.#replyLimit(),
      canReason,
      think: selected?.think,
      thinkingTypes,
      temperature: selected?.temperature,
      topP: selected?.topP,
    };
  }

  /** Only Messages demands a limit. Elsewhere the service's own holds, unless crush.json sets one. */
  #replyLimit(): number | undefined {
    const { listed, selected } = this.#settings;
    const own = this.#parts.route.protocol === 'anthropic' ? this.#facts.maxTokens : undefined;
    return selected?.maxTokens || listed?.maxTokens || (own ? Math.min(own, USUAL_MAX_TOKENS) : undefined);
  }
}
