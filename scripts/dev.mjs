// The renderer reloads in place; a change to the main process or the preload script restarts the app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { windowCommand } from './lib/electron.mjs';
import { root } from './lib/run.mjs';
import { install } from './setup/prepare.mjs';

install();
const { build, createServer } = await import('vite');
const configFile = join(root, 'vite.config.ts');
const server = await (await createServer({ configFile, mode: 'renderer' })).listen();

/** @type {import('node:child_process').ChildProcess | undefined} */
let app;
let restarts = Promise.resolve();

async function restart() {
  if (app?.removeAllListeners('exit').kill()) await once(app, 'exit');
  app = spawn(...windowCommand(process.argv.slice(2)), {
    cwd: process.env.INIT_CWD,
    stdio: 'inherit',
    env: { ...process.env, LATHE_DEV_SERVER: server.resolvedUrls?.local[0] },
  }).on('exit', (status) => process.exit(status ?? 0));
}

const unbuilt = new Set(['main', 'preload']);
for (const mode of unbuilt) {
  rmSync(join(root, 'dist', `.built-${mode}`), { force: true });
  const restartWhenBuilt = () => {
    unbuilt.delete(mode);
    if (unbuilt.size === 0) restarts = restarts.then(restart);
  };
  await build({
    configFile,
    mode,
    build: { watch: {} },
    plugins: [{ name: 'restart', writeBundle: restartWhenBuilt }],
  });
}
