// npm runs this after it installs a checkout's packages, before it packs Lathe, and when it installs Lathe from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './lib/run.mjs';
import { finishInstall } from './setup/packages.mjs';

const { npm_command: command, npm_config_global: isGlobal, npm_config_package_lock_only: lockOnly } = process.env;

if (!existsSync(join(root, 'node_modules/vite'))) {
  // For an install from git, it brings no build tools.
  const flags = ['--global=false', '--ignore-scripts', '--include=dev', '--loglevel=error'];
  run('npm', ['ci', ...flags], { shell: process.platform === 'win32' });
} else if (command === 'ci' || (command === 'install' && !isGlobal && !lockOnly)) {
  // Or `npm start` and `npm test` would install everything again.
  finishInstall();
}
const { buildChanged } = await import('./setup/build.mjs');
await buildChanged();
