import { spawnSync } from 'node:child_process';
import { hasDisplay } from '../lib/display.mjs';
import { electronPath } from '../lib/electron.mjs';
import { fail, isInstalled, run } from '../lib/run.mjs';

const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];

const isAvailable = (/** @type {string} */ name) => spawnSync('apt-cache', ['show', name]).status === 0;

/** Newer Debian and Ubuntu releases renamed some libraries. */
const currentName = (/** @type {string} */ name) => (isAvailable(`${name}t64`) ? `${name}t64` : name);

/** @param {{ forTests: boolean }} purpose */
export function installSystemPackages({ forTests }) {
  if (process.platform !== 'linux') return;
  const lacksLibraries = spawnSync('ldd', [electronPath()], { encoding: 'utf8' }).stdout.includes('not found');
  const needed = [
    ...(lacksLibraries ? LIBRARIES : []),
    ...(forTests && !hasDisplay && !isInstalled('Xvfb') ? ['xvfb'] : []),
  ];
  const wanted = [...needed, ...(isInstalled('bwrap') ? [] : ['bubblewrap'])];
  if (wanted.length === 0) return;

  if (process.getuid?.() === 0 && isInstalled('apt-get')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-y', '-qq', ...wanted.map(currentName)], { env });
    return;
  }
  const command = `sudo apt-get install ${wanted.map(currentName).join(' ')}`;
  if (needed.length > 0) fail(`System packages are missing. On Debian or Ubuntu, run:\n\n  ${command}\n`);
  console.warn(`Lathe runs without its command sandbox. To get it on Debian or Ubuntu, run: ${command}`);
}
