// What is published about hosted models. `npm run update-models` renews the data.
import type { Usage } from '#shared/model.ts';
import catalogJson from '../../../resources/model-catalog.json?raw';
import type { ModelConfig } from '../config/config.ts';
import type { Preset } from './presets.ts';
import type { Route } from './route.ts';

type Rates = NonNullable<ModelConfig['price']>;

export interface ModelFacts extends ModelConfig {
  /** A longer prompt may cost more for each token. */
  price?: Rates & { tiers?: (Rates & { inputTokensAbove: number })[] };
  /** The kinds of thinking that it accepts over Anthropic's Messages. */
  thinkingTypes?: string[];
  /** At a service that serves each model at an address of its own. */
  route?: { protocol: Route['protocol']; baseUrl: string };
}

type Services = Record<string, { addresses: string[]; models: ModelFacts[] } | undefined>;

/** Those whose models others serve too. */
const MAKERS = ['anthropic', 'openai', 'google', 'deepseek', 'xai', 'moonshotai', 'zai', 'minimax', 'mistral'];

let services: Services | undefined;

export function catalogService(id: string): Services[string] {
  services ??= (JSON.parse(catalogJson) as { services: Services }).services;
  return services[id];
}

export const catalogModels = (preset: Preset | undefined): ModelFacts[] =>
  (preset && catalogService(preset.catalogId ?? preset.id)?.models) ?? [];

/** Resellers spell claude-opus-5-5 as anthropic/claude-opus-5.5 or us.anthropic.claude-opus-5-5-v1:0. */
const bareId = (id: string) =>
  id
    .toLowerCase()
    .replace(/^.*\/|^(\w+\.)?(anthropic|openai)\.|(-v\d)?:.*$/g, '')
    .replaceAll('.', '-');

/** The facts of each source in turn, where the later ones know better. */
export const mergeFacts = (id: string, ...sources: (Partial<ModelFacts> | undefined)[]): ModelFacts => ({
  ...Object.fromEntries(
    sources.flatMap((facts) => Object.entries(facts ?? {}).filter(([, fact]) => fact !== undefined)),
  ),
  id,
});

/** A model is the same wherever it is served, but its price is known only where the service itself lists it. */
export function publishedFacts(service: Preset | undefined, id: string): ModelFacts {
  const bare = bareId(id);
  const original = MAKERS.flatMap((maker) => catalogService(maker)?.models ?? []).find(
    (each) => bareId(each.id) === bare,
  );
  const listed = catalogModels(service).find((each) => each.id === id);
  return mergeFacts(id, { ...original, name: undefined, price: undefined }, listed);
}

export function costAt(price: NonNullable<ModelFacts['price']>, usage: Usage): number {
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  const rates = price.tiers?.findLast(({ inputTokensAbove }) => prompt > inputTokensAbove) ?? price;
  // With no price of its own, writing to the cache costs what other input does.
  const cacheWrite = usage.cacheWrite * (rates.cacheWrite || rates.input);
  return (
    (usage.input * rates.input + usage.output * rates.output + usage.cacheRead * rates.cacheRead + cacheWrite) / 1e6
  );
}
