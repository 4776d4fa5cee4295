import type { ModelChoice } from '#shared/model.ts';
import { type Model, ModelError, type ModelSource } from '../agent/model.ts';
import type { ConfigSource, SelectedModel } from '../config/config.ts';
import type { ProjectContext } from '../platform/context.ts';
import { type Endpoint, type ProviderSettings, resolveEndpoint } from './endpoint.ts';
import { PRESETS, presetNamed } from './presets.ts';
import { loadProtocol, type ModelSettings, RemoteModel } from './remote-model.ts';

/** The models of one project, as its settings describe them. */
export class Models implements ModelSource {
  readonly #context: ProjectContext;
  readonly #config: ConfigSource;
  /** So that a `$(command)` runs once, not at each step. */
  readonly #expanded = new Map<string, Promise<string>>();
  /** Kept while their settings stand, since each holds the encoded history. */
  readonly #models = new Map<string, { fingerprint: string; model: Model }>();
  readonly #warned = new Set<string>();

  constructor(context: ProjectContext, config: ConfigSource) {
    this.#context = context;
    this.#config = config;
    config.onChange(() => this.#expanded.clear());
  }

  /** `models.large` or else, as in Crush, the first model that a provider lists. */
  get defaultChoice(): ModelChoice | undefined {
    const { models, providers } = this.#config.current;
    if (models.large)
      return { provider: models.large.provider, model: models.large.model, effort: models.large.effort };
    for (const [
      provider,
      {
        disabled,
        models: [first],
      },
    ] of Object.entries(providers)) {
      if (first && !disabled) return { provider, model: first.id };
    }
    return undefined;
  }

  async resolve(choice = this.defaultChoice): Promise<Model> {
    if (choice) return this.#open(choice, this.#config.current.models.large);
    throw new ModelError(
      'config',
      this.#context.desktop
        ? 'No model is set up. Add one in Settings > Models.'
        : 'No model is set up. Pass --model PROVIDER/MODEL, set "models.large" in crush.json, or add one in the window.',
    );
  }

  async resolveSmall(): Promise<Model | undefined> {
    const { small } = this.#config.current.models;
    return small && this.#open(small, small);
  }

  /** A provider from crush.json, or a preset. `changes` are settings that the user is trying out. */
  async endpoint(id: string, changes?: ProviderSettings): Promise<Endpoint> {
    const configured = this.#provider(id);
    if (!configured && !changes && !presetNamed(id)) {
      const known = new Set([...Object.keys(this.#config.current.providers), ...PRESETS.map((preset) => preset.id)]);
      throw new ModelError(
        'config',
        `There is no provider "${id}". Add it to crush.json, or use one of ${[...known].join(', ')}.`,
      );
    }
    if (configured?.disabled && !changes) {
      throw new ModelError('config', `Provider "${id}" is disabled in crush.json. Enable it, or pick another model.`);
    }
    return resolveEndpoint(id, changes ?? configured ?? {}, this.#context, (value) => this.#expand(value));
  }

  #provider(id: string) {
    const { providers } = this.#config.current;
    return Object.hasOwn(providers, id) ? providers[id] : undefined;
  }

  #expand(value: string): Promise<string> {
    let expanded = this.#expanded.get(value);
    if (!expanded) {
      expanded = this.#config.expand(value);
      this.#expanded.set(value, expanded);
      expanded.catch(() => this.#expanded.delete(value));
    }
    return expanded;
  }

  async #open({ provider, model, effort }: ModelChoice, role: SelectedModel | undefined): Promise<Model> {
    const endpoint = await this.endpoint(provider);
    if (endpoint.missingKey) throw new ModelError('config', endpoint.missingKey);
    const configured = this.#provider(provider);
    const listed = configured?.models.findLast(({ id }) => id === model);
    const chosenEffort = effort || listed?.defaultEffort;
    const settings: ModelSettings = {
      endpoint,
      choice: chosenEffort ? { provider, model, effort: chosenEffort } : { provider, model },
      listed,
      selected: role?.provider === provider && role.model === model ? role : undefined,
      systemPromptPrefix: configured?.systemPromptPrefix,
    };
    const name = JSON.stringify([settings.choice, settings.selected]);
    const fingerprint = JSON.stringify({ ...settings, endpoint: { ...endpoint, environment: undefined } });
    const known = this.#models.get(name);
    if (known?.fingerprint === fingerprint) return known.model;

    const { protocol } = await loadProtocol(endpoint, model);
    const made = new RemoteModel(settings, protocol, {
      warn: (message) => this.#warnOnce(message),
      // A command may give a fresh token next time.
      onBadKey: () => this.#expanded.clear(),
    });
    this.#models.set(name, { fingerprint, model: made });
    return made;
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.#context.warn(message);
    this.#warned.add(message);
  }
}
