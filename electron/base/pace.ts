import { setImmediate as nextTurn } from 'node:timers/promises';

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
