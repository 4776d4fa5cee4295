import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../lib/run.mjs';

const stamp = join(root, 'node_modules/.installed-lock');

const lockDigest = () =>
  createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');

export function finishInstall() {
  writeFileSync(stamp, lockDigest());
}

/** Runs `npm ci` unless node_modules was installed from this very lock file. */
export function installPackages() {
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockDigest()) return;
  run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' });
  finishInstall();
}
