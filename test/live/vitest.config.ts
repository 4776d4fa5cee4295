import { defineConfig } from 'vitest/config';

/** Only a bound on hangs: a model on a busy CPU is slow. */
const PATIENCE_MS = 30 * 60_000;

export default defineConfig({
  test: {
    include: ['test/live/*.test.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    testTimeout: PATIENCE_MS,
    hookTimeout: PATIENCE_MS,
    expect: { poll: { timeout: PATIENCE_MS } },
  },
});
