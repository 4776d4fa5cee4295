import type { appRequests } from '#shared/api/window.ts';
import type { AppCaller, Handlers } from '../../engine/api/handler.ts';
import { listFiles } from '../../engine/files/list-files.ts';
import { loadDrafts, saveDraft } from '../../engine/store/drafts.ts';
import { describeFolder, folderStatus } from './folders.ts';
import { installCommand } from './install-command.ts';
import { showLog } from './show-log.ts';

export const appHandlers: Handlers<typeof appRequests, AppCaller> = {
  'app.state'(_input, { desktop, appWindow, host }) {
    const root = appWindow.project?.root;
    // Chromium remembers a zoom of its own for the page, which may be out of date.
    appWindow.window.webContents.setZoomFactor(desktop.appearance.zoom / 100);
    return {
      appearance: desktop.appearance,
      recents: desktop.recents,
      warnings: appWindow.takeWarnings(),
      project: root
        ? {
            folder: describeFolder(root),
            view: desktop.saved.view(root).get(),
            drafts: loadDrafts(host.database, root),
          }
        : undefined,
    };
  },
  'app.openFolder': ({ path }, { desktop }) => (path ? desktop.open(path) : desktop.chooseFolder()),
  'app.forgetFolder': ({ path }, { desktop }) => desktop.forget(path),
  'app.folderStatus': (_input, { project }) => folderStatus(project.root),
  'app.files': (_input, { project }) => listFiles(project.root),
  'app.setAppearance': (change, { desktop }) => desktop.setAppearance(change),
  'app.saveView': (view, { desktop, project }) => desktop.saved.view(project.root).set(view),
  'app.saveDraft': ({ key, ...parts }, { host, project }) => saveDraft(host.database, project.root, key, parts),
  'app.showLog': (_input, { host }) => showLog(host.dataDir),
  'app.installCommand': async (_input, { host }) => installCommand(await host.environment()),
};
