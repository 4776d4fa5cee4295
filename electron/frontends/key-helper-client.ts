// Electron's Node has no `safeStorage`. So a front end that runs on it starts the app for a moment, without a window.
import { spawn } from 'node:child_process';
import { resolve as resolvePath } from 'node:path';
import { KEY_HELPER_FLAG, type KeyAnswer, type KeyRequest } from '#shared/key-helper.ts';
import { messageOf } from '#shared/text.ts';
import { withTimeout } from '../base/timeout.ts';
import type { Cipher } from '../engine/api/storage.ts';

/** Long enough to type the keyring's password. */
const ANSWER_MS = 60_000;
/** From dist/main. */
const APP = resolvePath(import.meta.dirname, '../..');
/** The helper loads no page, so it needs no display, no GPU and no sandbox for one. */
const FLAGS = ['--ozone-platform=headless', '--disable-gpu', '--no-sandbox', '--no-zygote'];

/** Over SSH or under a bare window manager, Chromium cannot tell which keyring to use. "v11" marks a key from one. */
function keyringFlags(request: KeyRequest): string[] {
  const isFromKeyring = request.action === 'decrypt' && atob(request.value).startsWith('v11');
  return isFromKeyring && !/kde/i.test(process.env.XDG_CURRENT_DESKTOP ?? '')
    ? ['--password-store=gnome-libsecret']
    : [];
}

async function ask(request: KeyRequest): Promise<KeyAnswer['result']> {
  const helper = spawn(process.execPath, [APP, KEY_HELPER_FLAG, ...FLAGS, ...keyringFlags(request)], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const answered = new Promise<KeyAnswer>((resolve, reject) => {
    helper.on('message', resolve).on('error', reject);
    helper.on('close', (code, signal) => reject(new Error(`Lathe's key helper ended with ${signal ?? code}.`)));
    helper.send(request);
  });
  const { result, error } = await withTimeout(answered, { ms: ANSWER_MS }).catch((failure: unknown) => {
    helper.kill('SIGKILL');
    throw failure;
  });
  if (error !== undefined) throw new Error(error);
  return result;
}

/** The helper starts only when a saved key is needed, and once for each. */
export function createHelperCipher(warn: (message: string) => void): Cipher {
  const decrypted = new Map<string, Promise<string>>();
  const decrypt = (value: string) =>
    ask({ action: 'decrypt', value }).then(String, (error: unknown) => {
      warn(`A key that was saved in the window cannot be read here. Is the keyring locked? ${messageOf(error)}`);
      throw error;
    });
  return {
    encrypt: async (value) => String(await ask({ action: 'encrypt', value })),
    decrypt(value) {
      const result = decrypted.get(value) ?? decrypt(value);
      decrypted.set(value, result);
      return result;
    },
    isProtected: async () => (await ask({ action: 'isProtected' })) === true,
  };
}
