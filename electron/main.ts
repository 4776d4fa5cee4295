import { flushCompileCache } from 'node:module';
import { app, dialog } from 'electron';
import { KEY_HELPER_FLAG } from '#shared/key-helper.ts';
import { messageOf } from '#shared/text.ts';
import { rememberNamedSecrets } from './base/known-secrets.ts';
import { dataDirectory } from './base/locations.ts';
import { handleUncaughtErrors, logError, startLog } from './base/log.ts';
import { cacheCompiledCode, keepHeapSmall } from './base/runtime.ts';
import { configureChromium, restrictSession } from './frontends/window/chromium.ts';
import { Desktop } from './frontends/window/desktop.ts';
import { folderArguments } from './frontends/window/folders.ts';
import { registerIpc } from './frontends/window/ipc.ts';
import { runKeyHelper } from './frontends/window/key-helper.ts';
import { installMenu } from './frontends/window/menu.ts';
import { servePage } from './frontends/window/page.ts';
import { guardQuit } from './frontends/window/quit.ts';

const LAUNCH_MS = 1000;

const dataDir = dataDirectory();
const folders = folderArguments(process.argv, process.defaultApp);

let running: Desktop | undefined;

function start(): Desktop {
  restrictSession();
  servePage();
  const desktop = new Desktop(dataDir);
  running = desktop;
  void desktop.host.environment().then(rememberNamedSecrets);
  // The engine loads next.
  cacheCompiledCode(dataDir);
  setTimeout(() => {
    flushCompileCache();
    keepHeapSmall();
  }, LAUNCH_MS).unref();
  registerIpc(desktop);
  guardQuit(desktop);
  desktop.show(folders);
  installMenu(desktop);
  app.on('activate', () => desktop.show([]));
  return desktop;
}

function fail(error: unknown): undefined {
  logError('Starting', error);
  console.error(`lathe: ${messageOf(error)}`);
  dialog.showErrorBox('Lathe cannot start', messageOf(error));
  app.exit(1);
}

startLog(dataDir);
// Node would print that its SQLite is experimental. The command line switches that off with a flag, which the app cannot.
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') logError('A warning of Node', warning);
});
rememberNamedSecrets(process.env);
// The app goes on: ending it would cut short every chat and command for what may be a small fault.
handleUncaughtErrors(() => {
  for (const open of running?.windows ?? [])
    open.warn('Lathe hit an unexpected error. Help > Show log has the details.');
});
configureChromium(dataDir);
if (process.argv.includes(KEY_HELPER_FLAG)) {
  runKeyHelper();
} else if (app.requestSingleInstanceLock(folders)) {
  const started = app.whenReady().then(start).catch(fail);
  const show = (paths: string[]) => void started.then((desktop) => desktop?.show(paths));
  app.on('second-instance', (_event, _argv, _cwd, paths) => show(paths as string[]));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    show([path]);
  });
} else {
  app.quit();
}
