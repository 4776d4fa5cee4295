import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { Reply } from '#shared/api/map.ts';
import { messageOf } from '#shared/text.ts';
import type { AppCaller } from '../../engine/api/handler.ts';
import type { Desktop } from './desktop.ts';
import { pageUrl } from './page.ts';

/** Only the top frame of one of our windows, showing our page, may ask anything. */
function callerOf(desktop: Desktop, { sender, senderFrame }: IpcMainInvokeEvent): AppCaller {
  const appWindow = [...desktop.windows].find(({ window }) => !window.isDestroyed() && window.webContents === sender);
  if (!appWindow || senderFrame !== sender.mainFrame || !senderFrame.url.startsWith(pageUrl)) {
    throw new Error('The request did not come from a Lathe window.');
  }
  return {
    desktop,
    appWindow,
    window: appWindow.window,
    host: desktop.host,
    get project() {
      if (!appWindow.project) throw new Error('No folder is open in this window.');
      return appWindow.project;
    },
  };
}

export function registerIpc(desktop: Desktop): void {
  const dispatcher = import('../../engine/api/dispatch.ts');
  ipcMain.handle('request', async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    try {
      const caller = callerOf(desktop, event);
      const { dispatch } = await dispatcher;
      await caller.appWindow.opened;
      return { ok: true, value: await dispatch(name, input, caller) };
    } catch (error) {
      return { ok: false, message: messageOf(error) };
    }
  });
}
