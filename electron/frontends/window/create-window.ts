import { join } from 'node:path';
import { BrowserWindow, dialog, Menu, nativeTheme, type Rectangle, screen } from 'electron';
import { appRoot } from '../../base/locations.ts';
import { logError } from '../../base/log.ts';
import type { WindowBounds } from './saved-state.ts';

const CRASH_LIMIT = 3;
const CRASH_PERIOD_MS = 30_000;

/** A window whose screen has since been unplugged opens in the middle of the main one. */
function boundsFor(saved?: WindowBounds): Partial<Rectangle> {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea;
  const size = {
    width: Math.min(saved?.width ?? 1440, area.width),
    height: Math.min(saved?.height ?? 900, area.height),
  };
  if (!saved) return size;
  const isReachable =
    saved.x + saved.width > area.x &&
    saved.x < area.x + area.width &&
    saved.y >= area.y &&
    saved.y < area.y + area.height;
  return isReachable ? { ...size, x: saved.x, y: saved.y } : size;
}

/** The main process holds every chat, so a new page picks up where the old one ended. */
function reloadAfterCrash(window: BrowserWindow): void {
  let crashes: number[] = [];
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    logError('The page crashed', reason);
    crashes = [...crashes.filter((at) => performance.now() - at < CRASH_PERIOD_MS), performance.now()];
    // Chromium is still taking the old page down, and crashes if it navigates during this event.
    if (crashes.length <= CRASH_LIMIT) return void setImmediate(() => window.isDestroyed() || window.reload());
    const question = {
      message: 'This window keeps crashing.',
      detail: `Your chats are saved. The last cause was: ${reason}.`,
      buttons: ['Reload', 'Close window'],
    };
    void dialog.showMessageBox(window, question).then(({ response }) => (response ? window.close() : window.reload()));
  });
}

/** Chromium reports the page's uncaught errors and rejections on its console, as React does a part that fails to draw. */
function logPageErrors({ webContents }: BrowserWindow): void {
  webContents.on('console-message', ({ level, message, sourceId }) => {
    if (level === 'error') logError('The page', `${message}\n(${sourceId})`);
  });
  webContents.on('preload-error', (_event, _path, error) => logError('Preparing the page', error));
}

function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}

export function createWindow(saved: WindowBounds | undefined, zoom: number): BrowserWindow {
  const window = new BrowserWindow({
    ...boundsFor(saved),
    minWidth: 760,
    minHeight: 560,
    title: 'Lathe',
    autoHideMenuBar: true,
    // The page's own background, so that nothing flashes before it is drawn.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191c' : '#ffffff',
    webPreferences: {
      preload: join(appRoot, 'dist/preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      zoomFactor: zoom / 100,
    },
  });
  if (saved?.maximized) window.maximize();
  window.on('page-title-updated', (event) => event.preventDefault());
  reloadAfterCrash(window);
  logPageErrors(window);
  offerTextMenu(window);
  return window;
}
