import { countOf } from '#shared/text.ts';

/** A timer cannot run for longer. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export class TimeoutError extends Error {}

export interface Limits {
  ms?: number;
  signal?: AbortSignal;
  /** After the signal aborts, how long the work still has to end by itself. */
  graceMs?: number;
}

export interface Deadline {
  /** Aborts when the wait is given up, and never once the work has ended. */
  signal: AbortSignal;
  /** Starts the time afresh. */
  extend(): void;
  /** The time cannot run out until this has settled, and starts afresh then. */
  holdFor(pending: Promise<unknown>): void;
}

/**
 * Waits for work that may not heed a signal. Rejects with a `TimeoutError` when the time is up, or with the signal's
 * reason when that aborts. No timer or listener is left behind.
 */
export async function withTimeout<Result>(
  work: Promise<Result> | ((deadline: Deadline) => Promise<Result>),
  { ms, signal, graceMs }: Limits,
): Promise<Result> {
  if (typeof work === 'function') signal?.throwIfAborted();
  const controller = new AbortController();
  const givenUp = Promise.withResolvers<never>();
  const giveUp = (reason: unknown) => {
    givenUp.reject(reason);
    controller.abort(reason);
  };
  let holds = 0;
  const onTimeout = () =>
    holds > 0 || giveUp(new TimeoutError(`It timed out after ${countOf((ms ?? 0) / 1000, 'second')}.`));
  let timer = ms === undefined ? undefined : setTimeout(onTimeout, Math.min(ms, MAX_TIMER_MS));
  const onAbort = () => {
    clearTimeout(timer);
    if (graceMs) timer = setTimeout(giveUp, graceMs, signal?.reason);
    else giveUp(signal?.reason);
  };
  if (signal?.aborted) onAbort();
  else signal?.addEventListener('abort', onAbort);
  try {
    const extend = () => void timer?.refresh();
    const holdFor = (pending: Promise<unknown>) => {
      holds++;
      void Promise.allSettled([pending]).then(() => --holds === 0 && extend());
    };
    return await Promise.race([
      givenUp.promise,
      typeof work === 'function' ? work({ signal: controller.signal, extend, holdFor }) : work,
    ]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  }
}

/** The same wait, for a caller that goes on either way. Resolves to whether the work ended in time. */
export const endsInTime = (work: Promise<unknown>, limits: Limits): Promise<boolean> =>
  withTimeout(work, limits).then(
    () => true,
    (error: unknown) => {
      if (error instanceof TimeoutError || limits.signal?.aborted) return false;
      throw error;
    },
  );
