import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from '../lib/run.mjs';

const COMMON = ['shared', 'package-lock.json', 'vite.config.ts'];

/** Each Vite mode, with what it is built from. */
const TARGETS = {
  main: ['electron', 'resources/prompts', 'resources/model-catalog.json', ...COMMON],
  preload: ['electron/preload.ts', ...COMMON],
  renderer: ['renderer', ...COMMON],
};

/**
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...children);
}

/** @param {string[]} [only] The targets to build, if not all of them. */
export async function buildChanged(only) {
  mkdirSync(join(root, 'dist'), { recursive: true });
  for (const [mode, sources] of Object.entries(TARGETS)) {
    if (only && !only.includes(mode)) continue;
    const stamp = join(root, 'dist', `.built-${mode}`);
    if (existsSync(stamp) && sources.every((source) => lastChange(join(root, source)) < lastChange(stamp))) continue;
    const started = new Date();
    rmSync(stamp, { force: true });
    await build({ configFile: join(root, 'vite.config.ts'), mode });
    writeFileSync(stamp, '');
    utimesSync(stamp, started, started);
  }
}
