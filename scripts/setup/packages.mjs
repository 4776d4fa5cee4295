import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../lib/run.mjs';

const stamp = join(root, 'node_modules/.installed-lock');

const lockDigest = () =>
  createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');

export function finishInstall() {
  // node-pty publishes this helper without its run bit.
  const spawnHelper = join(root, `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`);
  if (process.platform === 'darwin') chmodSync(spawnHelper, 0o755);
  writeFileSync(stamp, lockDigest());
}

/** Runs `npm ci` unless node_modules was installed from this very lock file. */
export function installPackages() {
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockDigest()) return;
  run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' });
  finishInstall();
}
