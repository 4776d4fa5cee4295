import type { Page } from '@playwright/test';

/** Runs in the page, on every object of its heap. */
function countTextModels(this: object[]): number {
  const isModel = (value: object) => Object.hasOwn(Object.getPrototypeOf(value) ?? {}, 'pushEditOperations');
  return this.filter(isModel).length;
}

/** What the page still holds after garbage collection. Monaco's models count even if they were disposed of. */
export async function pageMemory(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes } = await session.send('Memory.getDOMCounters');
  const prototype = await session.send('Runtime.evaluate', { expression: 'Object.prototype' });
  const { objects } = await session.send('Runtime.queryObjects', { prototypeObjectId: prototype.result.objectId! });
  const { result } = await session.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: String(countTextModels),
  });
  await session.detach();
  return { MB: usedSize / 2 ** 20, nodes, models: Number(result.value) };
}
