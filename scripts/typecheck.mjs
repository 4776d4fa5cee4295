import { run } from './lib/run.mjs';

// By path: TypeScript 6, which Lathe ships for older projects, has a `tsc` too.
for (const project of ['shared', '.', 'renderer']) {
  const cache = ['--incremental', '--tsBuildInfoFile', `node_modules/.cache/types-${project}.tsbuildinfo`];
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', project, ...cache]);
}
