import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from './model.ts';
import type { Turn } from './turn.ts';

const ATTEMPTS = 6;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;

/** Tries again after faults that pass, as long as the provider asks or else twice as long each time. */
export async function withRetries<Result>(
  { signal, report }: Pick<Turn, 'signal' | 'report'>,
  request: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ModelError) || error.kind !== 'transient') throw error;
      if (attempt === ATTEMPTS)
        throw new ModelError('transient', `${error.message} Try again later, or pick another model.`);
      const wait = error.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
      if (wait > LONGEST_WAIT_MS) {
        throw new ModelError(
          'transient',
          `${error.message} The provider asks for ${Math.ceil(wait / 60_000)} minutes' wait.`,
        );
      }
      report({ retry: { attempt: attempt + 1, attempts: ATTEMPTS, at: Date.now() + wait, reason: error.message } });
      await sleep(wait, undefined, { signal }).finally(() => report({ retry: undefined }));
    }
  }
}
