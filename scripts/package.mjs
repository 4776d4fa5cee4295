// Usage: package.mjs [arguments for electron-builder, such as --dir or --linux tar.gz]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronPackage } from './lib/electron.mjs';
import { run } from './lib/run.mjs';
import { installAndBuild } from './setup/prepare.mjs';

await installAndBuild();
// The runtime that the tests ran on is the one that ships, and nothing is downloaded for it.
const runtime = join(electronPackage(), 'dist');
const version = readFileSync(join(runtime, 'version'), 'utf8').trim();
run(
  process.execPath,
  [
    'node_modules/electron-builder/cli.js',
    `--config.electronDist=${runtime}`,
    `--config.electronVersion=${version}`,
    ...process.argv.slice(2),
  ],
  // Fuses are flipped in place, which must not reach the checkout's runtime through a link.
  { env: { ...process.env, USE_HARD_LINKS: 'false' } },
);
