import type { JsonObject } from '#shared/json.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { ModelOption, ProviderDraft } from '#shared/providers.ts';
import type { Host } from '../../base/context.ts';
import { logFailure } from '../../base/log.ts';
import { TimeoutError, withTimeout } from '../../base/timeout.ts';
import type { ModelRequest } from '../agent/model.ts';
import type { ProjectConfig } from '../config/project-config.ts';
import { APPEND } from '../config/splice.ts';
import { usableChoice } from './default-model.ts';
import { openDraft, type OpenedDraft } from './draft.ts';
import { type Endpoint, storedKeyName } from './endpoint.ts';
import type { ModelFacts } from './model-catalog.ts';
import { optionOf } from './overview.ts';
import { presetNamed } from './presets.ts';

const LIST_MS = 30_000;
/** A local server may first have to load the model. */
const TEST_MS = 120_000;

/** It offers a tool, so that a model which takes none is found out now. */
const GREETING: ModelRequest = {
  system: '',
  tools: [
    {
      name: 'wait',
      description: 'Waits.',
      parameters: { type: 'object', properties: { seconds: { type: 'number' } } },
    },
  ],
  messages: [{ role: 'user', text: 'Reply with the word OK.', images: [] }],
};

/** The latest list from each address, for the model that is then chosen from it. */
const listings = new Map<string, ModelFacts[]>();

const namingTimeout =
  ({ name }: Endpoint) =>
  (error: unknown) => {
    throw error instanceof TimeoutError ? new Error(`${name} did not answer. ${error.message}`) : error;
  };

/** Tries out providers, and saves them in the user's crush.json. */
export class ProviderSetup {
  readonly #config: ProjectConfig;
  readonly #host: Host;

  constructor(config: ProjectConfig, host: Host) {
    this.#config = config;
    this.#host = host;
  }

  async list(draft: ProviderDraft): Promise<ModelOption[]> {
    const { endpoint } = await this.#open(draft);
    const { listModels } = await import('./model-listing.ts');
    const models = await withTimeout(({ signal }) => listModels(endpoint, signal), { ms: LIST_MS }).catch(
      namingTimeout(endpoint),
    );
    listings.set(endpoint.url.href, models);
    return models.map((model) => optionOf(endpoint.id, model));
  }

  async test(draft: ProviderDraft, model: string): Promise<void> {
    const { endpoint, settings } = await this.#open(draft);
    if (endpoint.missingKey) throw new Error(endpoint.missingKey);
    const { openModel } = await import('./remote-model.ts');
    const listed = settings.models?.find(({ id }) => id === model);
    const remote = await openModel({ endpoint, choice: { provider: endpoint.id, model }, listed });
    // The first word is proof enough.
    const answered = new AbortController();
    await withTimeout(
      ({ signal }) => remote.stream(GREETING, () => answered.abort(), AbortSignal.any([signal, answered.signal])),
      { ms: TEST_MS },
    ).catch((error: unknown) => answered.signal.aborted || namingTimeout(endpoint)(error));
  }

  async save(draft: ProviderDraft, model: string): Promise<void> {
    const { endpoint, settings, previous, secret } = await this.#open(draft);
    const { id } = endpoint;
    const isFirst = !(await usableChoice(this.#config, this.#host));
    const { secrets } = this.#host.capabilities;
    const { providers } = this.#config.current;
    const saved = Object.hasOwn(providers, id) ? providers[id] : undefined;
    if (secret) await secrets?.set(storedKeyName(endpoint), secret);
    // A stored key would come before the variable that was typed.
    else if (draft.key) await secrets?.delete(storedKeyName(endpoint));

    if (saved) {
      // The key goes first, so that the file never holds the old key beside the new address.
      for (const [name, field] of Object.entries({ api_key: 'apiKey', type: 'type', base_url: 'baseUrl' } as const)) {
        if (settings[field] !== saved[field]) await this.#config.edit('user', ['providers', id, name], settings[field]);
      }
      await this.remember({ provider: id, model });
    } else {
      const preset = presetNamed(id);
      // In full, so that Crush reads it too, unless the address depends on a variable.
      await this.#config.edit('user', ['providers', id], {
        name: settings.name,
        type: settings.type,
        base_url:
          settings.baseUrl ??
          (preset?.baseUrl === endpoint.url.href && preset.type !== 'bedrock' ? preset.baseUrl : undefined),
        api_key: settings.apiKey,
        models: [this.#entryFor(endpoint, model)],
      });
    }
    if (previous && storedKeyName(previous) !== storedKeyName(endpoint)) await secrets?.delete(storedKeyName(previous));
    if (isFirst) await this.select('large', { provider: id, model });
  }

  async remember({ provider, model }: ModelChoice): Promise<void> {
    const settings = this.#config.current.providers[provider];
    // Picking a model never changes a project's files.
    if (settings?.origin.scope === 'project' || settings?.models.some(({ id }) => id === model)) return;
    const entry = this.#entryFor((await this.#open({ id: provider })).endpoint, model);
    await this.#config.edit('user', ['providers', provider, 'models', APPEND], entry);
  }

  async select(role: 'large' | 'small', choice: ModelChoice | undefined): Promise<void> {
    const isSame = (other?: ModelChoice) => other?.provider === choice?.provider && other?.model === choice?.model;
    await this.#saveChoice(role, choice);
    if (!isSame(this.#config.current.models[role])) {
      throw new Error(`Saved, but another crush.json sets \`models.${role}\` for this project, and comes first here.`);
    }
  }

  async forgetKey(id: string): Promise<void> {
    await this.#host.capabilities.secrets?.delete(storedKeyName((await this.#open({ id })).endpoint));
  }

  async remove(id: string): Promise<void> {
    // A provider whose address cannot be read can still be removed.
    await this.forgetKey(id).catch(logFailure("Deleting a provider's key"));
    for (const role of ['large', 'small'] as const) {
      if (this.#config.current.models[role]?.provider === id) await this.#saveChoice(role, undefined);
    }
    await this.#config.edit('user', ['providers', id], undefined);
  }

  /** The rest of the entry, such as `temperature`, stays as the user wrote it. */
  #saveChoice(role: 'large' | 'small', choice: ModelChoice | undefined): Promise<void> {
    return this.#config.editEntry(
      'user',
      ['models', role],
      [
        [['provider'], choice?.provider],
        [['model'], choice?.model],
        [['reasoning_effort'], choice?.effort],
      ],
    );
  }

  #entryFor({ url }: Endpoint, id: string): JsonObject {
    const facts = listings.get(url.href)?.find((model) => model.id === id);
    return {
      id,
      name: facts?.name,
      context_window: facts?.contextWindow,
      reasoning_levels: facts?.efforts,
      supports_attachments: facts?.takesImages,
    };
  }

  #open(draft: ProviderDraft): Promise<OpenedDraft> {
    return openDraft(draft, this.#config, this.#host);
  }
}
