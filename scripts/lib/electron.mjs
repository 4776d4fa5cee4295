import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { root, run } from './run.mjs';

export const electronPackage = () => dirname(createRequire(import.meta.url).resolve('electron/package.json'));

/** The runtime's executable, if set-up has fetched it. */
export function findElectron(folder = electronPackage()) {
  const pointer = join(folder, 'path.txt');
  const executable = existsSync(pointer) && join(folder, 'dist', readFileSync(pointer, 'utf8'));
  return executable && existsSync(executable) ? executable : undefined;
}

export function electronPath() {
  const executable = findElectron();
  if (!executable) throw new Error('Electron is not installed. Run: npm run setup');
  return executable;
}

/** Chromium refuses to start its own sandbox as root. */
export const windowFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/**
 * The program that opens the checkout's window, and its arguments. The launcher knows what the sandbox needs.
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export const windowCommand = (args) =>
  process.platform === 'win32' ? [electronPath(), [root, ...args]] : [join(root, 'resources/bin/lathe'), args];

/**
 * Runs a script on Electron's own Node, which is the runtime that ships.
 * @param {string[]} args
 */
export const runOnElectronNode = (args) =>
  run(electronPath(), ['--disable-warning=ExperimentalWarning', ...args], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
