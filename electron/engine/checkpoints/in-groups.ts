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
