import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '#shared/text.ts';
import { dataDirectory } from './base/locations.ts';
import { configureChromium, restrictSession } from './frontends/window/chromium.ts';
import { Desktop } from './frontends/window/desktop.ts';
import { folderArguments } from './frontends/window/folders.ts';
import { registerIpc } from './frontends/window/ipc.ts';
import { installMenu } from './frontends/window/menu.ts';
import { servePage } from './frontends/window/page.ts';
import { guardQuit } from './frontends/window/quit.ts';

const LAUNCH_MS = 1000;

const dataDir = dataDirectory();
const folders = folderArguments(process.argv, process.defaultApp);

function start(): Desktop {
  restrictSession();
  servePage();
  const desktop = new Desktop(dataDir);
  // The engine loads next. Its code is cached by path, and an AppImage is mounted at a new one each time.
  if (!process.env.APPIMAGE) enableCompileCache(join(dataDir, 'compiled'));
  setTimeout(flushCompileCache, LAUNCH_MS).unref();
  registerIpc(desktop);
  guardQuit(desktop);
  desktop.show(folders);
  installMenu(desktop);
  app.on('activate', () => desktop.show([]));
  return desktop;
}

function fail(error: unknown): undefined {
  console.error(`lathe: ${messageOf(error)}`);
  dialog.showErrorBox('Lathe cannot start', messageOf(error));
  app.exit(1);
}

configureChromium(dataDir);
if (app.requestSingleInstanceLock(folders)) {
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
