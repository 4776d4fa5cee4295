import type { DatabaseSync } from 'node:sqlite';
import { z } from 'zod';
import type { SecretStore } from '../../base/context.ts';
import { rememberSecret } from '../../base/known-secrets.ts';
import { logFailure } from '../../base/log.ts';
import { Preference } from './preferences.ts';

/** The operating system's key store, as a front end reaches it. Encrypted values are in base64. */
export interface Cipher {
  encrypt(value: string): Promise<string>;
  decrypt(encrypted: string): Promise<string>;
  isProtected(): Promise<boolean>;
}

/** Keeps secrets in Lathe's database, encrypted. */
export function createSecretStore(database: DatabaseSync, cipher: Cipher): SecretStore {
  const entry = (name: string) => new Preference(database, `secret ${name}`, z.string());
  return {
    async get(name) {
      const encrypted = entry(name).get();
      // One that was encrypted under another login counts as missing, and so is asked for again.
      return encrypted && cipher.decrypt(encrypted).then(rememberSecret, logFailure('Decrypting a saved key'));
    },
    async set(name, value) {
      entry(name).set(await cipher.encrypt(rememberSecret(value)));
    },
    async delete(name) {
      entry(name).delete();
    },
    isProtected: () => cipher.isProtected(),
  };
}
