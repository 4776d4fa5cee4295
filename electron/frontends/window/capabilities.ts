import { join } from 'node:path';
import { app, type BrowserWindow, dialog, shell } from 'electron';
import type { Capabilities } from '../../base/context.ts';
import { openInBrowser } from './chromium.ts';

/** What a window does for the engine. The key store is not among them, since all windows share it. */
export const capabilitiesOf = (window: BrowserWindow): Capabilities => ({
  answersQuestions: true,
  showsForms: true,
  showsTerminals: true,
  showsProject: true,
  openUrl: openInBrowser,
  revealFile: (path) => shell.showItemInFolder(path),
  async pickFolder(start) {
    const { filePaths } = await dialog.showOpenDialog(window, { defaultPath: start, properties: ['openDirectory'] });
    return filePaths[0];
  },
  async pickSavePath(name) {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath: join(app.getPath('downloads'), name),
      filters: [{ name: 'Markdown', extensions: ['md'] }],
    });
    return canceled ? undefined : filePath;
  },
});
