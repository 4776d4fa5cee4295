import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 5;

/** For long work in the main process, which awaits the returned function often to let everything else have its turn. */
export function pacer(): () => Promise<void> | undefined {
  let endsAt = performance.now() + TURN_MS;
  const startTurn = () => void (endsAt = performance.now() + TURN_MS);
  return () => (performance.now() < endsAt ? undefined : nextTurn().then(startTurn));
}

/** For long runs of synchronous calls, which are far quicker than their promised forms. */
export async function forEachPaced<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  const pace = pacer();
  for (const item of items) {
    work(item);
    const pause = pace();
    if (pause) await pause;
  }
}

export async function filterPaced<Item>(items: Iterable<Item>, isWanted: (item: Item) => boolean): Promise<Item[]> {
  const wanted: Item[] = [];
  await forEachPaced(items, (item) => isWanted(item) && wanted.push(item));
  return wanted;
}
