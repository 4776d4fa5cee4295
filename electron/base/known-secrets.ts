// The values that this process knows to be secret, so that text which leaves it can be cleared of them.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';

export const SECRET_MASK = '[secret]';

/** A shorter value, such as "true" or "ollama", would also match ordinary text. */
const MIN_LENGTH = 8;

const SECRET_NAME =
  /(^|[_-])((api|access|secret|private)?key|pat|pass|auth|authorization|cookie|credentials?)$|([_-]pwd|token|secret|password|passwd|passphrase|secret_key_base)$/i;

const secrets = new Set<string>();

/** Whether a variable or a header of this name usually holds a secret. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Returns the value, so that it can wrap the expression that reads it. */
export function rememberSecret<Value extends string | undefined>(value: Value): Value {
  // In a header's value only the part after the scheme is secret, and that part may appear alone.
  const secret = value?.trim().replace(/^(bearer|basic|token)\s+/i, '') ?? '';
  if (secret.length < MIN_LENGTH) return value;
  // The same value as it reads in JSON, and in a URL.
  for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())]) {
    secrets.add(form);
  }
  return value;
}

/** Remembers those variables or headers that have a secret's name, and the password of any URL among them. */
export function rememberNamedSecrets(values: Record<string, string | undefined>): void {
  for (const [name, value = ''] of Object.entries(values)) {
    // A variable such as GOOGLE_APPLICATION_CREDENTIALS names the file that holds the secret.
    if (isSecretName(name) && !(isAbsolute(value) && existsSync(value))) rememberSecret(value);
    rememberSecret(URL.parse(value)?.password);
  }
}

/** A header that crush.json fills in from a variable or a command is taken for a secret, whatever its name. */
export function rememberSecretHeaders(expanded: Record<string, string>, written: Record<string, string> = {}): void {
  const literal = new Set(Object.values(written).map((value) => value.trim()));
  for (const [name, value] of Object.entries(expanded)) {
    if (isSecretName(name) || !literal.has(value.trim())) rememberSecret(value);
  }
}

/** The longest comes first, since one secret may contain another. */
export const knownSecrets = (): string[] => [...secrets].toSorted((a, b) => b.length - a.length);

export const maskKnownSecrets = (text: string): string =>
  knownSecrets().reduce((masked, secret) => masked.replaceAll(secret, SECRET_MASK), text);
