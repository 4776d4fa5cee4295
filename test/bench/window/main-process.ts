import type { Lathe } from '../../support/window.ts';

/** Returns a function that gives the longest time for which the main process has not run a timer since. */
export async function watchMainProcess({ app }: Lathe): Promise<() => Promise<number>> {
  await app.evaluate(() => {
    globalThis.delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    globalThis.delays.enable();
  });
  return () => app.evaluate(() => (globalThis.delays.disable(), globalThis.delays.max / 1e6));
}
