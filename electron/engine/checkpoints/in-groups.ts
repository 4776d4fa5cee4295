import { setImmediate } from 'node:timers/promises';

const ITEMS_PER_PAUSE = 500;
/** Few enough for their contents to fit in memory. */
const GROUP_SIZE = 16;

/** Maps several files at a time: one by one, thousands of them would spend their time waiting for each other. */
export async function mapInGroups<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += GROUP_SIZE) {
    results.push(...(await Promise.all(items.slice(start, start + GROUP_SIZE).map(work))));
  }
  return results;
}

/** For long runs of synchronous calls, which are far quicker than their promised forms: now and then it gives a pause. */
export function pacer(): () => Promise<void> | undefined {
  let count = 0;
  return () => (++count % ITEMS_PER_PAUSE === 0 ? setImmediate() : undefined);
}

export async function forEachPaced<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  const pace = pacer();
  for (const item of items) {
    work(item);
    const pause = pace();
    if (pause) await pause;
  }
}
