// What the window shows of the providers.
import type { ModelChoice } from '#shared/model.ts';
import type { ModelOption, ModelStatus, ProviderDetails, ProviderOverview } from '#shared/providers.ts';
import { messageOf } from '#shared/text.ts';
import type { Host } from '../../base/context.ts';
import type { Config, ConfigSource, ModelConfig } from '../config/config.ts';
import { resolveEndpoint } from './endpoint.ts';
import { defaultChoice } from './models.ts';
import { PRESETS, presetAt, presetNamed } from './presets.ts';

function effortsOf(provider: string, { id, efforts, canReason }: ModelConfig): string[] {
  if (efforts) return efforts;
  if (canReason === false || /^gpt-[34]/.test(id)) return [];
  if (provider === 'deepseek') return ['none', 'low', 'high', 'max'];
  return provider === 'openai' ? ['low', 'medium', 'high', 'xhigh'] : ['low', 'medium', 'high'];
}

export const optionOf = (provider: string, model: ModelConfig): ModelOption => ({
  id: model.id,
  name: model.name || model.id,
  efforts: effortsOf(provider, model),
  contextWindow: model.contextWindow,
});

/** Those that crush.json defines, or only names for a role. */
export function providerIds({ providers, models }: Config): string[] {
  const named = [models.large, models.small].flatMap((role) => role?.provider ?? []);
  return [...new Set([...Object.keys(providers), ...named])];
}

const nameOf = ({ providers }: Config, id: string) => providers[id]?.name ?? presetNamed(id)?.name ?? id;

export function modelStatus(config: Config): ModelStatus {
  const { small } = config.models;
  const roles: Record<string, ModelChoice | undefined> = {
    large: defaultChoice(config),
    small: small && { provider: small.provider, model: small.model, effort: small.effort },
  };
  const providers = providerIds(config)
    .filter((id) => !config.providers[id]?.disabled)
    .map((id) => {
      const listed = config.providers[id]?.models ?? [];
      const named = Object.values(roles).flatMap((role) => (role?.provider === id ? role.model : []));
      const ids = new Set([...listed.map((model) => model.id), ...named]);
      const models = [...ids].map((model) => optionOf(id, listed.find((each) => each.id === model) ?? { id: model }));
      return { id, name: nameOf(config, id), models };
    });
  return { ...roles, providers };
}

async function detailsOf(id: string, config: ConfigSource, host: Host): Promise<ProviderDetails> {
  const settings = config.current.providers[id];
  const basics = {
    id,
    name: nameOf(config.current, id),
    isSetUp: providerIds(config.current).includes(id),
    isRemovable: settings?.origin.scope === 'user',
    isLocal: presetNamed(id)?.keyVariables.length === 0,
  };
  try {
    // Looking at the list should not make a password manager ask for its password.
    const quiet = { ...settings, apiKey: undefined, headers: {} };
    const { url, key, missingKey } = await resolveEndpoint(id, quiet, host, (value) => config.expand(value));
    const variable = key?.variable ?? presetAt(url)?.keyVariables[0];
    const found = key?.source === 'typed' ? undefined : key?.source;
    const source = settings?.apiKey && found !== 'store' ? 'config' : (found ?? (missingKey ? 'missing' : 'none'));
    const problem = settings?.disabled ? 'It is disabled in crush.json.' : undefined;
    return { ...basics, address: url.origin + url.pathname, key: { source, variable }, problem };
  } catch (error) {
    return { ...basics, key: { source: 'none' }, problem: messageOf(error) };
  }
}

export async function providerOverview(config: ConfigSource, host: Host): Promise<ProviderOverview> {
  const ids = new Set([...PRESETS.map(({ id }) => id), ...providerIds(config.current)]);
  return {
    providers: await Promise.all([...ids].map((id) => detailsOf(id, config, host))),
    keysAreProtected: (await host.capabilities.secrets?.isProtected()) ?? false,
  };
}
