// Turns what is typed into the window's form into a provider's settings.
import type { ProviderDraft } from '#shared/providers.ts';
import type { Host } from '../../base/context.ts';
import { isLoopback } from '../../base/loopback.ts';
import type { ConfigSource } from '../config/config.ts';
import { quietEndpoint } from './default-model.ts';
import { type Endpoint, type ProviderSettings, resolveEndpoint } from './endpoint.ts';
import { providerIds } from './overview.ts';
import { presetNamed } from './presets.ts';

const VARIABLE = /^\$([A-Za-z_]\w*|\{[A-Za-z_]\w*\})$/;

export interface OpenedDraft {
  endpoint: Endpoint;
  settings: ProviderSettings;
  /** Of a provider that is set up, as it is before the change. */
  previous?: Endpoint;
  /** The key to store, unless a variable was typed in its place. */
  secret?: string;
}

/** As typed, "localhost:8000/v1" is an address too. `$` is escaped, since crush.json would expand it. */
function asSetting(typed: string): string {
  const bare = URL.parse(`http://${typed}`);
  const scheme = typed.includes('://') ? '' : bare && isLoopback(bare) ? 'http://' : 'https://';
  return (scheme + typed).replaceAll('$', '\\$');
}

function newId(config: ConfigSource, baseUrl = ''): string {
  const url = URL.parse(baseUrl);
  if (!url) throw new Error('Enter the address of the endpoint, such as https://example.com/v1.');
  const stem = isLoopback(url) ? 'local' : url.hostname.replace(/^(api|www)\./, '').replace(/\W+/g, '-');
  const taken = providerIds(config.current);
  let id = stem;
  for (let number = 2; taken.includes(id) || presetNamed(id); number++) id = `${stem}-${number}`;
  return id;
}

/** What a provider has been given stays with its host: the window cannot send it to another. */
function checkMove(previous: Endpoint | undefined, { apiKey, headers = {} }: ProviderSettings, key?: string): void {
  if (Object.keys(headers).length > 0) {
    throw new Error("This provider's extra_headers would go to the new host. Change its base_url in crush.json.");
  }
  if (!key && (apiKey || previous?.key?.source === 'store')) {
    throw new Error('A key does not follow its provider to another host. Enter the key for the new address.');
  }
}

export async function openDraft(
  { id, type, baseUrl, key }: ProviderDraft,
  config: ConfigSource,
  host: Host,
): Promise<OpenedDraft> {
  if (key?.startsWith('$(')) {
    throw new Error('Enter a key, or a variable such as $MY_KEY. A command that prints a key goes in crush.json.');
  }
  const { providers } = config.current;
  const saved = id && Object.hasOwn(providers, id) ? providers[id] : undefined;
  const address = baseUrl ? asSetting(baseUrl) : undefined;
  if (saved?.origin.scope === 'project' && (address || type)) throw new Error("Change it in the project's crush.json.");
  // One whose address is wrong has nothing to carry over, and is what the user has come to mend.
  const previous = id && saved ? await quietEndpoint(id, config, host).catch(() => undefined) : undefined;
  const moves = saved && address && URL.parse(address)?.origin !== previous?.url.origin;
  if (moves) checkMove(previous, saved, key);

  const secret = key && !VARIABLE.test(key) ? key : undefined;
  const settings: ProviderSettings = {
    ...(id
      ? (saved ?? { type: presetNamed(id)?.type })
      : { name: URL.parse(address ?? '')?.host, type: 'openai-compat' }),
    ...(type && { type }),
    ...(address && { baseUrl: address }),
    ...(moves && { apiKey: undefined }),
    ...(key && !secret && { apiKey: key }),
  };
  // What is typed comes before a key that is stored.
  const finder = key ? { ...host, capabilities: {} } : host;
  const expand = (value: string) => config.expand(value);
  const found = await resolveEndpoint(
    id ?? newId(config, address),
    secret ? { ...settings, apiKey: undefined } : settings,
    finder,
    expand,
  );
  const carried = !key && previous?.key?.source === 'store' ? previous.key : undefined;
  const chosen = secret ? { value: secret, source: 'typed' as const } : carried;
  return {
    endpoint: chosen ? { ...found, key: chosen, missingKey: undefined } : found,
    settings,
    previous,
    secret: chosen?.value,
  };
}
