// Finds the secret values in a file of keys or settings. The patterns fit dotenv, JSON, YAML, TOML and INI alike.
import { isSecretName } from '../../base/known-secrets.ts';

export interface NamedValue {
  name: string;
  value: string;
}

const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s"'{[][^\r\n]*))/g;
/** A comment, or the end of the JSON string in which the assignment stands. */
const AFTER_BARE_VALUE = /\s#.*|"\s*([,\]}].*|$)/;
/** One that follows another on its line, as in compact JSON, or stands in another's value, as a header among arguments does. */
const INNER_ASSIGNMENT =
  /(?<![\w./-])([\w.-]+)["']?[ \t]*[:=][ \t]*(?=["']?(?:(?:bearer|basic|token) +)?((?<=")[^"\\\s]{8,4096}(?=")|[^\s"'\\&,;@[{]{8,4096}))/gi;
/** In a command line, a list of arguments or a URL's query. */
const PARAMETER = /(?:--|[?&])([\w-]+)(?:=|",\s*")([^\s"'&]+)/g;
const URL_PASSWORD = /:\/\/[^\s/:@"]*:([^\s/@"]+)@/g;
/** Git hosts take a token in the place of the user's name. */
const URL_TOKEN = /https?:\/\/([\w.-]{20,})(?::x-oauth-basic)?@/g;
/** Long runs of letters and digits, and UUIDs: a token under any name, or a line of a private key. */
const RANDOM_RUN = /^[\w+/=]{40,}(?=\r?$)|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{16,}/gim;
/** It says where the value is, as `$NAME` and `${{ secrets.NAME }}` do. */
const REFERENCE = /^\$[\w{(]|^\{/;

/** As in `DB_PASSWORD_PROD` or `API_KEY_2`, but not `TOKEN_URL` or `SECRET_NAME`, which only describe a secret. */
const QUALIFIED_NAME =
  /^(.+)[_-](\d+|v\d+|prod|production|live|stag(e|ing)|dev|development|test|local|old|new|base64)$/i;

const namesSecret = (name: string) => isSecretName(name) || isSecretName(QUALIFIED_NAME.exec(name)?.[1] ?? '');

function* namedValues(text: string): Generator<NamedValue> {
  for (const [, name = '', double, single, bare] of text.matchAll(ASSIGNMENT)) {
    const whole = double ?? single ?? bare?.replace(AFTER_BARE_VALUE, '') ?? '';
    // Each line by itself, since a key's lines are printed with other line ends than it is stored with.
    for (const line of whole.split(/\\n|\r?\n/))
      yield { name, value: line.trim().replace(/^(bearer|basic|token)\s+/i, '') };
  }
  for (const pattern of [INNER_ASSIGNMENT, PARAMETER])
    for (const [, name = '', value = ''] of text.matchAll(pattern)) yield { name, value };
  for (const [, value = ''] of text.matchAll(URL_TOKEN)) yield { name: 'token', value };
  for (const [, value = ''] of text.matchAll(URL_PASSWORD)) yield { name: 'password', value };
}

/** Plain settings, such as a port or `NODE_ENV`, are left out: a mask for those would hide ordinary code. */
export function secretValuesIn(text: string): NamedValue[] {
  const named = [...namedValues(text)].filter(
    ({ name, value }) => namesSecret(name) && value && !REFERENCE.test(value),
  );
  const runs = (text.match(RANDOM_RUN) ?? []).filter((run) => /\d/.test(run) && /[a-z]/i.test(run));
  return [...named, ...runs.map((value) => ({ name: 'token', value }))];
}

/** A password such as `postgres` is also an ordinary word, so it can be masked only where it stands as a password. */
export const isOrdinaryWord = (value: string): boolean => value.length < 8 || /^[a-z]{0,11}$/i.test(value);
