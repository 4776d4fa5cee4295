import { run } from './lib/run.mjs';

// By path: TypeScript 6, which Lathe ships for older projects, has a `tsc` too.
for (const project of ['shared', '.', 'renderer']) {
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', project]);
}
