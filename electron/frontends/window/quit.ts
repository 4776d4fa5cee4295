import { app, dialog, type Event } from 'electron';
import { endsInTime } from '../../base/timeout.ts';
import type { AppWindow } from './app-window.ts';
import type { Desktop } from './desktop.ts';

const CLOSE_TIMEOUT_MS = 5000;

/** Closing a window or the app asks first if work would be cut short, and then lets each project close. */
export function guardQuit(desktop: Desktop): void {
  const agreed = new WeakSet<AppWindow>();
  let isAsking = false;

  async function confirm(event: Event, windows: AppWindow[], verb: string, proceed: () => void): Promise<void> {
    const work = windows.flatMap((open) => (agreed.has(open) ? [] : open.unfinishedWork()));
    if (work.length === 0) return;
    event.preventDefault();
    if (isAsking) return;
    isAsking = true;
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      message: `${verb} and stop the work in progress?`,
      detail: work.join('\n'),
      buttons: ['Cancel', verb],
      defaultId: 0,
      cancelId: 0,
    });
    isAsking = false;
    if (response === 0) return;
    for (const open of windows) agreed.add(open);
    proceed();
  }

  desktop.on('window', (open) => {
    const close = () => open.window.isDestroyed() || open.window.close();
    open.window.on('close', (event) => void confirm(event, [open], 'Close', close));
  });
  app.on('before-quit', (event) => void confirm(event, [...desktop.windows], 'Quit', () => app.quit()));
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app.on('will-quit', (event) => {
    event.preventDefault();
    void endsInTime(desktop.settled(), { ms: CLOSE_TIMEOUT_MS }).then(() => {
      // Closing folds the write-ahead log into the store, which is then one whole file.
      try {
        desktop.host.database.close();
      } finally {
        app.exit();
      }
    });
  });
}
