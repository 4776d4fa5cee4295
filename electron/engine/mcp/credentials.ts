import { createHash } from 'node:crypto';
import type { SecretStore } from '../../base/context.ts';
import type { Grant } from './sdk/oauth.ts';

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
    return text ? (JSON.parse(text) as Grant) : undefined;
  }

  write(grant: Grant): Promise<void> {
    return this.#secrets.set(this.key, JSON.stringify(grant));
  }

  delete(): Promise<void> {
    return this.#secrets.delete(this.key);
  }
}
