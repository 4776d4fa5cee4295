// What the window shows of the providers.
import type { ModelChoice } from '#shared/model.ts';
import type { ModelOption, ModelStatus, ProviderDetails, ProviderOverview } from '#shared/providers.ts';
import { messageOf } from '#shared/text.ts';
import type { Host } from '../../base/context.ts';
import type { Config, ConfigSource, ModelConfig } from '../config/config.ts';
import { quietEndpoint, usableChoice } from './default-model.ts';
import { keyVariablesOf } from './endpoint.ts';
import { mergeFacts, publishedFacts } from './model-catalog.ts';
import { isLocalPreset, PRESETS, presetNamed } from './presets.ts';

/** For a model of which nothing is known. */
const USUAL_EFFORTS = ['low', 'medium', 'high'];

export function optionOf(provider: string, model: ModelConfig): ModelOption {
  const { id, name, efforts, canReason, contextWindow } = mergeFacts(
    model.id,
    publishedFacts(presetNamed(provider), model.id),
    model,
  );
  // DeepSeek turns thinking off by a field of its own, so the catalog has no effort for that.
  const off = provider === 'deepseek' && !model.efforts ? ['none'] : [];
  return {
    id,
    name: name || id,
    efforts: canReason === false ? [] : [...off, ...(efforts ?? USUAL_EFFORTS)],
    contextWindow,
  };
}

/** Those that crush.json defines, or only names for a role. */
export function providerIds({ providers, models }: Config): string[] {
  const named = [models.large, models.small].flatMap((role) => role?.provider ?? []);
  return [...new Set([...Object.keys(providers), ...named])];
}

const nameOf = ({ providers }: Config, id: string) => providers[id]?.name ?? presetNamed(id)?.name ?? id;

export async function modelStatus(source: ConfigSource, host: Host): Promise<ModelStatus> {
  const config = source.current;
  const { small } = config.models;
  const roles: Record<string, ModelChoice | undefined> = {
    large: await usableChoice(source, host),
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
  const preset = presetNamed(id);
  const basics = {
    id,
    name: nameOf(config.current, id),
    type: settings?.type ?? preset?.type ?? 'openai-compat',
    isSetUp: providerIds(config.current).includes(id),
    isRemovable: settings?.origin.scope === 'user',
    isLocal: isLocalPreset(preset),
    isPreset: preset !== undefined,
  };
  try {
    const endpoint = await quietEndpoint(id, config, host);
    const { url, key, missingKey } = endpoint;
    const variable = key?.variable ?? keyVariablesOf(endpoint)[0];
    const source = key && key.source !== 'typed' ? key.source : missingKey ? 'missing' : 'none';
    const problem = settings?.disabled ? 'It is disabled in crush.json.' : undefined;
    return { ...basics, address: url.origin + url.pathname, key: { source, variable }, problem };
  } catch (error) {
    const source = preset && !basics.isLocal ? 'missing' : 'none';
    return { ...basics, key: { source, variable: preset?.keyVariables[0] }, problem: messageOf(error) };
  }
}

export async function providerOverview(config: ConfigSource, host: Host): Promise<ProviderOverview> {
  const ids = new Set([...PRESETS.map(({ id }) => id), ...providerIds(config.current)]);
  return {
    providers: await Promise.all([...ids].map((id) => detailsOf(id, config, host))),
    keysAreProtected: (await host.capabilities.secrets?.isProtected()) ?? false,
  };
}
