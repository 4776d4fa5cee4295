import { createHash } from 'node:crypto';
import type { SecretStore } from '../../base/context.ts';
import { rememberSecret } from '../../base/known-secrets.ts';
import type { Grant } from './sdk/oauth.ts';

/** The store knows only the whole grant for a secret, and a server's error or result may quote one token of it. */
function remembered(grant: Grant): Grant {
  const { tokens, client } = grant;
  for (const secret of [tokens.access_token, tokens.refresh_token, tokens.id_token, client.client_secret])
    rememberSecret(secret);
  return grant;
}

/** A sign-in belongs to a URL, not to a name: an entry that is pointed elsewhere gets none of its tokens. */
export class Credentials {
  readonly key: string;
  readonly #secrets: SecretStore;

  constructor(secrets: SecretStore, url: URL) {
    this.#secrets = secrets;
    // Hashed, since names are stored in the clear and a URL may hold a key.
    this.key = `mcp-oauth:${createHash('sha256').update(url.href).digest('hex')}`;
  }

  async read(): Promise<Grant | undefined> {
    const text = await this.#secrets.get(this.key);
    return text ? remembered(JSON.parse(text) as Grant) : undefined;
  }

  write(grant: Grant): Promise<void> {
    return this.#secrets.set(this.key, JSON.stringify(remembered(grant)));
  }

  delete(): Promise<void> {
    return this.#secrets.delete(this.key);
  }
}
