import { setImmediate as nextTurn } from 'node:timers/promises';
import { withTimeout } from '../../base/timeout.ts';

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

  async until(isMet: () => boolean, signal: AbortSignal): Promise<void> {
    while (!isMet()) await withTimeout(this.#changed.promise, { signal });
  }

  /** For a message that may never come: gives up quietly after `ms`. */
  async atMost(ms: number, isMet: () => boolean, signal: AbortSignal): Promise<void> {
    const deadline = AbortSignal.timeout(Math.ceil(ms));
    await this.until(isMet, AbortSignal.any([signal, deadline])).catch((error: unknown) => {
      if (!deadline.aborted) throw error;
    });
  }
}
