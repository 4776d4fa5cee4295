import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { Reply } from '#shared/api/bridge.ts';
import { dispatcher } from '#shared/api/define.ts';
import type { RequestName } from '#shared/api/map.ts';
import { windowRequests } from '#shared/api/window.ts';
import { messageOf } from '#shared/text.ts';
import type { Desktop } from './desktop.ts';
import { pageUrl } from './page.ts';
import { type Caller, windowHandlers } from './window-handlers.ts';

/** Only the top frame of one of our windows, showing our page, may ask anything. */
function callerOf(desktop: Desktop, { sender, senderFrame }: IpcMainInvokeEvent): Caller {
  const appWindow = [...desktop.windows].find(({ window }) => !window.isDestroyed() && window.webContents === sender);
  if (!appWindow || senderFrame !== sender.mainFrame || !senderFrame.url.startsWith(pageUrl)) {
    throw new Error('The request did not come from a Lathe window.');
  }
  return { desktop, appWindow };
}

const dispatch = dispatcher(windowRequests, windowHandlers);

async function answer(name: string, input: unknown, caller: Caller): Promise<unknown> {
  const { appWindow } = caller;
  await appWindow.opened;
  if (Object.hasOwn(windowRequests, name)) return dispatch(name, input, caller);
  if (!appWindow.engine) throw new Error('No folder is open in this window.');
  // The engine checks both.
  return appWindow.engine.request(name as RequestName, input as never);
}

export function registerIpc(desktop: Desktop): void {
  ipcMain.handle('request', async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    try {
      return { ok: true, value: await answer(String(name), input, callerOf(desktop, event)) };
    } catch (error) {
      return { ok: false, message: messageOf(error) };
    }
  });
}
