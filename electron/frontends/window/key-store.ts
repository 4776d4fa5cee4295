import type { DatabaseSync } from 'node:sqlite';
import { safeStorage } from 'electron';
import { z } from 'zod';
import type { SecretStore } from '../../base/context.ts';
import { rememberSecret } from '../../base/known-secrets.ts';
import { Preference } from '../../engine/api/storage.ts';

/** Electron 41 has only the synchronous methods, and 46 only the asynchronous ones. */
const hasAsyncMethods = () => typeof safeStorage.encryptStringAsync === 'function';

const isAvailable = async () =>
  hasAsyncMethods() ? safeStorage.isAsyncEncryptionAvailable() : safeStorage.isEncryptionAvailable();

const hasNoKeyring = () => process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';

/** With no keyring, Electron encrypts with a fixed password only if told to. `isProtected` lets the window say so. */
function allowFixedPassword(): void {
  if (hasNoKeyring()) safeStorage.setUsePlainTextEncryption(true);
}

async function encrypt(value: string): Promise<Buffer> {
  allowFixedPassword();
  if (!(await isAvailable())) {
    throw new Error(
      "The system's key store is locked or missing. Unlock it, or keep the key in an environment variable.",
    );
  }
  return hasAsyncMethods() ? safeStorage.encryptStringAsync(value) : safeStorage.encryptString(value);
}

async function decrypt(sealed: Buffer): Promise<string> {
  allowFixedPassword();
  return hasAsyncMethods() ? (await safeStorage.decryptStringAsync(sealed)).result : safeStorage.decryptString(sealed);
}

/** Secrets, encrypted by the operating system's key store and kept in Lathe's database. */
export function createKeyStore(database: DatabaseSync): SecretStore {
  const entry = (name: string) => new Preference(database, `secret ${name}`, z.string());
  return {
    async get(name) {
      const sealed = entry(name).get();
      // One that was sealed under another login counts as missing, and so is asked for again.
      return sealed && decrypt(Buffer.from(sealed, 'base64')).then(rememberSecret, () => undefined);
    },
    async set(name, value) {
      entry(name).set((await encrypt(rememberSecret(value))).toString('base64'));
    },
    async delete(name) {
      entry(name).delete();
    },
    isProtected: async () => !hasNoKeyring() && (await isAvailable()),
  };
}
