// Prints where Electron is for a copy of Lathe that npm installed, and fetches it if it is not there yet.
import { accessSync, constants, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { findElectron } from './lib/electron.mjs';
import { root, run } from './lib/run.mjs';
import { installRuntime } from './setup/runtime.mjs';

/** @type {(file: '../package.json') => { devDependencies: { electron: string } }} */
const load = createRequire(import.meta.url);
const version = load('../package.json').devDependencies.electron;

function isWritable() {
  try {
    accessSync(root, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'lathe', `electron-${version}`);
const target = isWritable() ? join(root, 'runtime') : cache;

if (!findElectron(target)) {
  // Put together aside, so that an interrupted download or a second `lathe` never finds half a runtime.
  mkdirSync(dirname(target), { recursive: true });
  const scratch = mkdtempSync(`${target}-`);
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const flags = ['--prefix', scratch, '--global=false', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['install', ...flags, `electron@${version}`], { cwd: scratch, stdio: ['ignore', 'ignore', 'inherit'] });
  const fetched = join(scratch, 'node_modules/electron');
  installRuntime(fetched);
  if (!findElectron(target)) {
    rmSync(target, { recursive: true, force: true });
    renameSync(fetched, target);
  }
}
console.log(findElectron(target));
