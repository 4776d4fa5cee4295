// Finds the secret values in a file of keys or settings. The patterns fit dotenv, JSON, YAML, TOML and INI alike.
import { isSecretName } from '../../base/known-secrets.ts';

export interface NamedValue {
  name: string;
  value: string;
}

const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s"'{[][^\r\n]*))/g;
/** In a command line, a list of arguments or a URL's query. */
const PARAMETER = /(?:--|[?&])([\w-]+)(?:=|",\s*")([^\s"'&]+)/g;
const URL_PASSWORD = /:\/\/[^\s/:@"]*:([^\s/@"]+)@/g;
/** Long runs of letters and digits, and UUIDs: a token under any name, or a line of a private key. */
const RANDOM_RUN = /^[\w+/=]{40,}(?=\r?$)|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{16,}/gim;
/** It says where the value is, as `$NAME` and `${{ secrets.NAME }}` do. */
const REFERENCE = /^\$[\w{(]|^\{/;

function* namedValues(text: string): Generator<NamedValue> {
  for (const [, name = '', double, single, bare] of text.matchAll(ASSIGNMENT)) {
    const whole = double ?? single ?? bare?.replace(/\s+#.*/, '') ?? '';
    // Each line by itself, since a key's lines are printed with other line ends than it is stored with.
    for (const line of whole.split(/\\n|\r?\n/))
      yield { name, value: line.trim().replace(/^(bearer|basic|token)\s+/i, '') };
  }
  for (const [, name = '', value = ''] of text.matchAll(PARAMETER)) yield { name, value };
  for (const [, value = ''] of text.matchAll(URL_PASSWORD)) yield { name: 'password', value };
}

/** Plain settings, such as a port or `NODE_ENV`, are left out: a mask for those would hide ordinary code. */
export function secretValuesIn(text: string): NamedValue[] {
  const named = [...namedValues(text)].filter(
    ({ name, value }) => isSecretName(name) && value && !REFERENCE.test(value),
  );
  const runs = (text.match(RANDOM_RUN) ?? []).filter((run) => /\d/.test(run) && /[a-z]/i.test(run));
  return [...named, ...runs.map((value) => ({ name: 'token', value }))];
}

/** A password such as `postgres` is also an ordinary word, so it can be masked only where it stands as a password. */
export const isOrdinaryWord = (value: string): boolean => value.length < 8 || /^[a-z]{0,11}$/i.test(value);
