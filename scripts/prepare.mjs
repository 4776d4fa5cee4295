// npm runs this before it packs Lathe, and when it installs it from git. In the second case it brings no build tools.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './lib/run.mjs';

if (!existsSync(join(root, 'node_modules/vite'))) {
  const flags = ['--global=false', '--ignore-scripts', '--include=dev', '--loglevel=error'];
  run('npm', ['ci', ...flags], { shell: process.platform === 'win32' });
}
const { buildChanged } = await import('./setup/build.mjs');
await buildChanged();
