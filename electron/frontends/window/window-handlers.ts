import type { Handlers } from '#shared/api/define.ts';
import type { windowRequests } from '#shared/api/window.ts';
import type { AppWindow } from './app-window.ts';
import type { Desktop } from './desktop.ts';
import { describeFolder } from './folders.ts';
import { installCommand } from './install-command.ts';
import { showLog } from './show-log.ts';

/** The window that made a request. */
export interface Caller {
  desktop: Desktop;
  appWindow: AppWindow;
}

export const windowHandlers: Handlers<typeof windowRequests, Caller> = {
  async 'app.state'(_, { desktop, appWindow }) {
    const { root, engine } = appWindow;
    // Chromium remembers a zoom of its own for the page, which may be out of date.
    appWindow.window.webContents.setZoomFactor(desktop.appearance.zoom / 100);
    const project =
      root && engine
        ? {
            folder: describeFolder(root),
            view: desktop.saved.view(root).get(),
            drafts: await engine.request('drafts.list'),
          }
        : undefined;
    return { appearance: desktop.appearance, recents: desktop.recents, warnings: appWindow.takeWarnings(), project };
  },
  'app.openFolder': ({ path }, { desktop }) => (path ? desktop.open(path) : desktop.chooseFolder()),
  'app.forgetFolder': ({ path }, { desktop }) => desktop.forget(path),
  'app.setAppearance': (change, { desktop }) => desktop.setAppearance(change),
  'app.saveView'(view, { desktop, appWindow: { root } }) {
    if (root) desktop.saved.view(root).set(view);
  },
  'app.showLog': (_, { desktop }) => showLog(desktop.host.dataDir),
  'app.installCommand': async (_, { desktop }) => installCommand(await desktop.host.environment()),
};
