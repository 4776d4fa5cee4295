// The flags of a crushrc's commands, and the keys of crush.json that they set.
import { isObject, type Json, type JsonObject } from '#shared/json.ts';
import { quoted } from '../parse.ts';

type Kind = 'text' | 'number' | 'boolean' | 'list' | 'pair' | 'json';

/** A key is the flag with `_` for `-`, unless it follows after a colon. */
function flagsOf(byKind: Partial<Record<Kind | 'unused', string>>) {
  const entries = Object.entries(byKind).flatMap(([kind, names]) =>
    names.split(/\s+/).map((name) => {
      const [flag = '', key = flag.replaceAll('-', '_')] = name.split(':');
      return [flag, { kind: kind as Kind | 'unused', key }] as const;
    }),
  );
  return new Map(entries);
}

export const FLAGS = {
  provider: flagsOf({
    text: 'name type api-key base-url system-prompt-prefix',
    boolean: 'disable',
    pair: 'extra-header:extra_headers',
    json: 'extra-body',
    unused: 'flat-rate discover-models provider-options',
  }),
  model: flagsOf({
    text: 'name reasoning-effort:default_reasoning_effort',
    number: `context-window default-max-tokens price-input:cost_per_1m_in price-output:cost_per_1m_out
      price-cache-create:cost_per_1m_in_cached price-cache-hit:cost_per_1m_out_cached`,
    boolean: 'can-reason supports-images:supports_attachments',
    list: 'reasoning-level:reasoning_levels',
  }),
  choice: flagsOf({
    text: 'reasoning-effort',
    number: 'max-tokens temperature top-p',
    boolean: 'think',
    unused: 'top-k frequency-penalty presence-penalty provider-options',
  }),
  mcp: flagsOf({
    text: 'type command url oauth-client-id oauth-client-secret',
    number: 'timeout oauth-callback-port',
    boolean: 'disabled oauth',
    list: 'args disabled-tools enabled-tools',
    pair: 'env header:headers',
  }),
  lsp: flagsOf({
    text: 'command',
    number: 'timeout',
    boolean: 'disabled',
    list: 'args filetypes root-markers',
    pair: 'env',
    json: 'init-options options',
  }),
  hook: flagsOf({ text: 'command name matcher', number: 'timeout' }),
};

export function booleanOf(name: string, word = 'true'): boolean {
  if (!/^(true|false|1|0|yes|no)$/i.test(word)) throw new Error(`${name} takes true or false, not ${quoted(word)}.`);
  return /^(true|1|yes)$/i.test(word);
}

function objectOf(flag: string, text: string): JsonObject {
  try {
    const value = JSON.parse(text) as Json;
    if (isObject(value)) return value;
  } catch {
    // The parser's own message would quote the text, which may hold a key.
  }
  throw new Error(`${flag} takes a JSON object.`);
}

/** Sets on `entry` what the flags say. Crush gains flags often, so an unknown one is only noted. */
export function applyFlags(
  entry: JsonObject,
  flags: (typeof FLAGS)['hook'],
  words: string[],
  note: (cause: string) => void,
): JsonObject {
  const rest = [...words];
  const hasValue = () => rest[0] !== undefined && !rest[0].startsWith('--');
  for (let word; (word = rest.shift()) !== undefined;) {
    const [, flag, attached] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!flag) {
      // The word is not quoted back, since it may be a key.
      if (/^[–—]/.test(word)) throw new Error('A flag starts with a long dash. Write two hyphens.');
      throw new Error('A value has no flag before it. Put quotes around one that holds a space.');
    }
    if (attached !== undefined) rest.unshift(attached);
    const { kind, key = '' } = flags.get(flag.slice(2)) ?? {};
    const take = () => {
      const value = rest.shift();
      if (value === undefined) throw new Error(`${flag} needs ${kind === 'pair' ? 'a name and a value' : 'a value'}.`);
      return value;
    };
    const table = () => entry[key] as JsonObject | undefined;
    if (kind === 'text') entry[key] = take();
    else if (kind === 'boolean') entry[key] = booleanOf(flag, hasValue() ? take() : undefined);
    else if (kind === 'list') entry[key] = [...((entry[key] as string[] | undefined) ?? []), take()];
    else if (kind === 'pair') entry[key] = { ...table(), [take()]: take() };
    else if (kind === 'json') entry[key] = { ...table(), ...objectOf(flag, take()) };
    else if (kind === 'number') {
      const text = take();
      if (!/^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text))
        throw new Error(`${flag} takes a number, not ${quoted(text)}.`);
      entry[key] = Number(text);
    } else {
      if (!kind) note(`Lathe does not know ${flag}, and passes it over.`);
      while (hasValue()) take();
    }
  }
  return entry;
}
