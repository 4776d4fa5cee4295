import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from './model.ts';
import type { Turn } from './turn.ts';

const ATTEMPTS = 6;
/** A large model takes minutes to load, and asking costs nothing. */
const LOADING = { attempts: 300, waitMs: 2000 };
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;

/** Tries again after faults that pass, as long as the provider asks or else twice as long each time. */
export async function withRetries<Result>(
  { signal, report }: Pick<Turn, 'signal' | 'report'>,
  request: () => Promise<Result>,
): Promise<Result> {
  const failures = { transient: 0, loading: 0 };
  for (;;) {
    try {
      return await request();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ModelError) || (error.kind !== 'transient' && error.kind !== 'loading')) throw error;
      const attempt = ++failures[error.kind];
      const { attempts, waitMs } =
        error.kind === 'loading' ? LOADING : { attempts: ATTEMPTS, waitMs: FIRST_WAIT_MS * 2 ** (attempt - 1) };
      if (attempt === attempts)
        throw new ModelError('transient', `${error.message} Try again later, or pick another model.`);
      const wait = error.retryAfterMs ?? waitMs;
      if (wait > LONGEST_WAIT_MS) {
        throw new ModelError(
          'transient',
          `${error.message} The provider asks for ${Math.ceil(wait / 60_000)} minutes' wait.`,
        );
      }
      report({ retry: { attempt: attempt + 1, attempts, at: Date.now() + wait, reason: error.message } });
      await sleep(wait, undefined, { signal }).finally(() => report({ retry: undefined }));
    }
  }
}
