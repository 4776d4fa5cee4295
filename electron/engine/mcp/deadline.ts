import { countOf } from '#shared/text.ts';

/** A timer cannot run for longer. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Deadline {
  signal: AbortSignal;
  /** Starts the wait afresh. */
  extend(): void;
}

/**
 * Runs `work` until `stop` aborts or `seconds` pass, and then rejects at once, whatever `work` does.
 * Its signal never aborts afterwards, so a finished request is not cancelled by a later Stop.
 */
export async function withDeadline<Result>(
  seconds: number,
  stop: AbortSignal,
  work: (deadline: Deadline) => Promise<Result>,
): Promise<Result> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const ended = Promise.withResolvers<never>();
  const end = (reason: unknown) => {
    ended.reject(reason);
    controller.abort(reason);
  };
  const onStop = () => end(stop.reason);
  const onTimeout = () => end(new Error(`It timed out after ${countOf(seconds, 'second')}.`));
  const timer = setTimeout(onTimeout, Math.min(seconds * 1000, MAX_TIMER_MS));
  stop.addEventListener('abort', onStop);
  try {
    return await Promise.race([work({ signal: controller.signal, extend: () => timer.refresh() }), ended.promise]);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}
