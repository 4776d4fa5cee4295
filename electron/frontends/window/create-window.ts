import { join } from 'node:path';
import { BrowserWindow, dialog, Menu, nativeTheme, type Rectangle, screen } from 'electron';
import { appRoot } from '../../base/locations.ts';
import type { Place } from './saved-state.ts';

const CRASH_LIMIT = 3;
const CRASH_PERIOD_MS = 30_000;

/** A place on a screen that has since been unplugged gives way to the middle of the main one. */
function boundsFor(place?: Place): Partial<Rectangle> {
  const area = (place ? screen.getDisplayMatching(place) : screen.getPrimaryDisplay()).workArea;
  const size = {
    width: Math.min(place?.width ?? 1360, area.width),
    height: Math.min(place?.height ?? 860, area.height),
  };
  if (!place) return size;
  const isReachable =
    place.x + place.width > area.x &&
    place.x < area.x + area.width &&
    place.y >= area.y &&
    place.y < area.y + area.height;
  return isReachable ? { ...size, x: place.x, y: place.y } : size;
}

/** The main process holds every chat, so a new page picks up where the old one ended. */
function reloadAfterCrash(window: BrowserWindow): void {
  let crashes: number[] = [];
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    crashes = [...crashes.filter((at) => Date.now() - at < CRASH_PERIOD_MS), Date.now()];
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

function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}

export function createWindow(place: Place | undefined, zoom: number): BrowserWindow {
  const window = new BrowserWindow({
    ...boundsFor(place),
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
  if (place?.maximized) window.maximize();
  window.on('page-title-updated', (event) => event.preventDefault());
  reloadAfterCrash(window);
  offerTextMenu(window);
  return window;
}
