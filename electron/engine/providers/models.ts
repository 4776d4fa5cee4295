import type { ModelChoice } from '#shared/model.ts';
import type { ProjectContext } from '../../base/context.ts';
import { type Model, ModelError, type ModelSource } from '../agent/model.ts';
import type { ConfigSource, SelectedModel } from '../config/config.ts';
import { usableChoice } from './default-model.ts';
import { type Endpoint, resolveEndpoint } from './endpoint.ts';
import { PRESETS, presetNamed } from './presets.ts';
import type { ModelSettings } from './remote-model.ts';

/** The models of one project, as its settings describe them. */
export class Models implements ModelSource {
  readonly #context: ProjectContext;
  readonly #config: ConfigSource;
  /** Kept while their settings stand, since each holds what it has learned of its service. */
  readonly #models = new Map<string, { fingerprint: string; model: Model }>();

  constructor(context: ProjectContext, config: ConfigSource) {
    this.#context = context;
    this.#config = config;
  }

  async resolve(wanted?: ModelChoice): Promise<Model> {
    return this.#open(await this.settingsOf(wanted));
  }

  /** Throws if the model is not set up. It loads no client, and asks no service. */
  async settingsOf(wanted?: ModelChoice): Promise<ModelSettings> {
    const choice = wanted ?? (await usableChoice(this.#config, this.#context));
    if (choice) return this.#settings(choice, this.#config.current.models.large);
    throw new ModelError(
      'config',
      this.#context.capabilities.showsProject
        ? 'No model is set up. Add one in Settings > Models.'
        : 'No model is set up. Pass --model PROVIDER/MODEL, set "models.large" in crush.json, or add one in the window.',
    );
  }

  async resolveSmall(): Promise<Model | undefined> {
    const { small } = this.#config.current.models;
    return small && this.#open(await this.#settings(small, small));
  }

  /** A provider from crush.json, or a preset. */
  async endpoint(id: string): Promise<Endpoint> {
    const configured = this.#provider(id);
    if (!configured && !presetNamed(id)) {
      const known = new Set([...Object.keys(this.#config.current.providers), ...PRESETS.map((preset) => preset.id)]);
      throw new ModelError(
        'config',
        `There is no provider "${id}". Add it to crush.json, or use one of ${[...known].join(', ')}.`,
      );
    }
    if (configured?.disabled) {
      throw new ModelError('config', `Provider "${id}" is disabled in crush.json. Enable it, or pick another model.`);
    }
    return resolveEndpoint(id, configured ?? {}, this.#context, (value) => this.#config.expand(value));
  }

  #provider(id: string) {
    const { providers } = this.#config.current;
    return Object.hasOwn(providers, id) ? providers[id] : undefined;
  }

  async #settings({ provider, model, effort }: ModelChoice, role: SelectedModel | undefined): Promise<ModelSettings> {
    const endpoint = await this.endpoint(provider);
    if (endpoint.missingKey) throw new ModelError('config', endpoint.missingKey);
    const configured = this.#provider(provider);
    const listed = configured?.models.findLast(({ id }) => id === model);
    // As in Crush, an effort that the model's entry does not list gives way to its default.
    const isListed = !listed?.efforts?.length || listed.efforts.includes(effort ?? '');
    const chosenEffort = (isListed && effort) || listed?.defaultEffort;
    return {
      endpoint,
      choice: chosenEffort ? { provider, model, effort: chosenEffort } : { provider, model },
      listed,
      selected: role?.provider === provider && role.model === model ? role : undefined,
      systemPromptPrefix: configured?.systemPromptPrefix,
    };
  }

  async #open(settings: ModelSettings): Promise<Model> {
    const name = JSON.stringify([settings.choice, settings.selected]);
    const fingerprint = JSON.stringify({ ...settings, endpoint: { ...settings.endpoint, environment: undefined } });
    const known = this.#models.get(name);
    if (known?.fingerprint === fingerprint) return known.model;

    const { openModel } = await import('./remote-model.ts');
    const made = await openModel(settings);
    this.#models.set(name, { fingerprint, model: made });
    return made;
  }
}
