import type { JsonObject } from '#shared/json.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { ModelOption, ProviderDraft } from '#shared/providers.ts';
import type { Host } from '../../base/context.ts';
import { logFailure } from '../../base/log.ts';
import { isLoopback } from '../../base/loopback.ts';
import { TimeoutError, withTimeout } from '../../base/timeout.ts';
import type { ModelRequest } from '../agent/model.ts';
import type { ProjectConfig } from '../config/project-config.ts';
import { APPEND } from '../config/splice.ts';
import { type Endpoint, type ProviderSettings, resolveEndpoint, storedKeyName } from './endpoint.ts';
import type { ModelFacts } from './model-listing.ts';
import { defaultChoice } from './models.ts';
import { optionOf, providerIds } from './overview.ts';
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

/** As typed, "localhost:8000/v1" is an address too. `$` is escaped, since crush.json would expand it. */
function asSetting(typed: string): string {
  const bare = URL.parse(`http://${typed}`);
  const scheme = typed.includes('://') ? '' : bare && isLoopback(bare) ? 'http://' : 'https://';
  return (scheme + typed).replaceAll('$', '\\$');
}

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
    const { loadProtocol, RemoteModel } = await import('./remote-model.ts');
    const { protocol } = await loadProtocol(endpoint, model);
    const listed = settings.models?.find(({ id }) => id === model);
    const remote = new RemoteModel({ endpoint, choice: { provider: endpoint.id, model }, listed }, protocol);
    // The first word is proof enough.
    const answered = new AbortController();
    await withTimeout(
      ({ signal }) => remote.stream(GREETING, () => answered.abort(), AbortSignal.any([signal, answered.signal])),
      { ms: TEST_MS },
    ).catch((error: unknown) => answered.signal.aborted || namingTimeout(endpoint)(error));
  }

  async save(draft: ProviderDraft, model: string): Promise<void> {
    const { endpoint, settings } = await this.#open(draft);
    const { id } = endpoint;
    const isFirst = !defaultChoice(this.#config.current);
    if (draft.key) await this.#host.capabilities.secrets?.set(storedKeyName(endpoint), draft.key);
    if (Object.hasOwn(this.#config.current.providers, id)) await this.remember({ provider: id, model });
    else {
      const preset = presetNamed(id);
      // In full, so that Crush reads it too.
      await this.#config.edit('user', ['providers', id], {
        name: settings.name,
        type: settings.type ?? preset?.type,
        base_url: settings.baseUrl ?? preset?.baseUrl,
        models: [this.#entryFor(endpoint, model)],
      });
    }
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

  /** A provider that is set up keeps its address, so the window cannot point its key at another. */
  async #open({ id, type, baseUrl, key }: ProviderDraft): Promise<{ endpoint: Endpoint; settings: ProviderSettings }> {
    const { providers } = this.#config.current;
    const address = baseUrl ? asSetting(baseUrl) : undefined;
    const typed = {
      name: id ? undefined : URL.parse(address ?? '')?.host,
      type: id ? undefined : (type ?? 'openai-compat'),
      baseUrl: address,
    };
    const settings = (id && Object.hasOwn(providers, id) && providers[id]) || typed;
    const endpoint = await resolveEndpoint(id ?? this.#newId(typed.baseUrl), settings, this.#host, (value) =>
      this.#config.expand(value),
    );
    if (!key) return { endpoint, settings };
    return { endpoint: { ...endpoint, key: { value: key, source: 'typed' }, missingKey: undefined }, settings };
  }

  #newId(baseUrl = ''): string {
    const url = URL.parse(baseUrl);
    if (!url) throw new Error('Enter the address of the endpoint, such as https://example.com/v1.');
    const stem = isLoopback(url) ? 'local' : url.hostname.replace(/^(api|www)\./, '').replace(/\W+/g, '-');
    const taken = providerIds(this.#config.current);
    let id = stem;
    for (let number = 2; taken.includes(id) || presetNamed(id); number++) id = `${stem}-${number}`;
    return id;
  }
}
