import { setImmediate as nextTurn } from 'node:timers/promises';
import { endsInTime } from '../../base/timeout.ts';

const TURN_MS = 5;

/** For long work in the main process, which awaits the returned function often to let everything else have its turn. */
export function pacer(): () => Promise<void> {
  let endsAt = performance.now() + TURN_MS;
  return async () => {
    if (performance.now() < endsAt) return;
    await nextTurn();
    endsAt = performance.now() + TURN_MS;
  };
}

export async function filterPaced<Item>(items: Iterable<Item>, isWanted: (item: Item) => boolean): Promise<Item[]> {
  const pace = pacer();
  const wanted: Item[] = [];
  for (const item of items) {
    await pace();
    if (isWanted(item)) wanted.push(item);
  }
  return wanted;
}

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
