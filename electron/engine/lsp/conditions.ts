import { endsInTime } from '../../base/timeout.ts';

/** Lets callers wait for a condition on state that messages change. */
export class Conditions {
  #changed = Promise.withResolvers<void>();

  notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  /** With `ms`, for a message that may never come, it gives up quietly after that time. */
  async until(isMet: () => boolean, signal: AbortSignal, ms?: number): Promise<void> {
    const endsAt = performance.now() + (ms ?? Infinity);
    while (!isMet()) {
      const hasChanged = await endsInTime(this.#changed.promise, {
        ms: ms && Math.max(0, endsAt - performance.now()),
        signal,
      });
      signal.throwIfAborted();
      if (!hasChanged) return;
    }
  }
}
