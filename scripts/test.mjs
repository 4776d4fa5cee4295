// Usage: test.mjs [unit | e2e] [arguments for that runner]
import { ensureDisplay } from './lib/display.mjs';
import { runOnElectronNode } from './lib/electron.mjs';
import { run } from './lib/run.mjs';
import { installAndBuild } from './setup/prepare.mjs';

const [suite, ...args] = process.argv.slice(2);
// Only Playwright opens the window, whose page is by far the slowest part to build.
await installAndBuild({ forTests: true, only: suite === 'unit' ? ['main'] : undefined });

if (suite !== 'e2e') runOnElectronNode(['node_modules/vitest/vitest.mjs', 'run', ...args]);
if (suite !== 'unit') {
  await ensureDisplay();
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...args]);
}
