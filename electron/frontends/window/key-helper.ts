import { app } from 'electron';
import type { KeyAnswer, KeyRequest } from '#shared/key-helper.ts';
import { messageOf } from '#shared/text.ts';
import { systemCipher } from './key-store.ts';

/**
 * Answers one request of the process that started this one, with no window. It never opens the database and prints
 * nothing, so it gives away no key to a caller that cannot already read both the database and the system's key store.
 */
export function runKeyHelper(): void {
  if (!process.send) return app.exit(2);
  if (process.platform === 'darwin') app.setActivationPolicy('prohibited');
  process.once('disconnect', () => app.exit(0));
  process.once('message', (request: KeyRequest) => {
    void app
      .whenReady()
      .then<string | boolean>(() =>
        request.action === 'isProtected' ? systemCipher.isProtected() : systemCipher[request.action](request.value),
      )
      .then(
        (result): KeyAnswer => ({ result }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
      .then((answer) => process.send?.(answer, () => app.exit(0)));
  });
}
