import { safeStorage } from 'electron';
import type { Cipher } from '../../engine/api/storage.ts';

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

export const systemCipher: Cipher = {
  encrypt: async (value) => (await encrypt(value)).toString('base64'),
  decrypt: (encrypted) => decrypt(Buffer.from(encrypted, 'base64')),
  isProtected: async () => !hasNoKeyring() && (await isAvailable()),
};
