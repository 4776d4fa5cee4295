/** Waits for `event`, but no longer than `milliseconds` or until `signal` aborts. Leaves no timer behind. */
export async function within(milliseconds: number, event: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const timer = setTimeout(resolve, milliseconds);
  signal?.addEventListener('abort', resolve);
  await Promise.race([event, promise]);
  clearTimeout(timer);
  signal?.removeEventListener('abort', resolve);
}
