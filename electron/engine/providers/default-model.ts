import type { ModelChoice } from '#shared/model.ts';
import type { Host } from '../../base/context.ts';
import { ModelError } from '../agent/model.ts';
import type { ConfigSource } from '../config/config.ts';
import { type Endpoint, resolveEndpoint } from './endpoint.ts';
import { PRESETS } from './presets.ts';

/** A provider's endpoint, as far as it shows without running a command: a password manager would ask for its password. */
export function quietEndpoint(id: string, config: ConfigSource, host: Host): Promise<Endpoint> {
  const { providers } = config.current;
  const settings = Object.hasOwn(providers, id) ? providers[id] : undefined;
  const isCommand = (value: string) => value !== settings?.baseUrl && /\$\(|`/.test(value);
  return resolveEndpoint(id, settings ?? {}, host, async (value) =>
    isCommand(value) ? 'unknown' : config.expand(value),
  );
}

/** `models.large` or else the first model of the first provider that has an address and its key. */
export async function usableChoice(config: ConfigSource, host: Host): Promise<ModelChoice | undefined> {
  const { models, providers } = config.current;
  if (models.large) return { provider: models.large.provider, model: models.large.model, effort: models.large.effort };
  const environment = await host.environment();
  const configured = Object.entries(providers).filter(([, { disabled }]) => !disabled);
  // The window asks before it takes up a key that it finds. A token such as HF_TOKEN is set for other ends.
  const found = PRESETS.filter(
    ({ id, keyVariables: [variable = ''] }) =>
      !host.capabilities.showsProject &&
      !Object.hasOwn(providers, id) &&
      variable.endsWith('_API_KEY') &&
      environment[variable],
  );
  for (const provider of [...configured.map(([id]) => id), ...found.map(({ id }) => id)]) {
    const endpoint = await quietEndpoint(provider, config, host).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
    });
    const model = providers[provider]?.models[0]?.id ?? endpoint?.preset?.defaultModel;
    if (model && endpoint && !endpoint.missingKey) return { provider, model };
  }
  // Trying it will say what it lacks.
  return configured.flatMap(
    ([
      provider,
      {
        models: [first],
      },
    ]) => (first ? { provider, model: first.id } : []),
  )[0];
}
