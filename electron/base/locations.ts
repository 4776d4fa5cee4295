import { homedir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';

/** The checkout or app.asar. This module lies two folders below it, as source and when bundled. */
export const appRoot = resolve(import.meta.dirname, '../..');

/** Holds the `lathe` command. */
export const launcherFolder = join(appRoot, appRoot.endsWith('.asar') ? '..' : 'resources', 'bin');

/** The user's home folder, and those under which programs keep settings and data. An empty variable counts as unset. */
export function userFolders(env: NodeJS.ProcessEnv): { home: string; config: string; data: string } {
  const onWindows = process.platform === 'win32';
  const home = (onWindows ? env.USERPROFILE : env.HOME) || homedir() || userInfo().homedir;
  return {
    home,
    config: resolve(env.XDG_CONFIG_HOME || join(home, '.config')),
    data: resolve(env.XDG_DATA_HOME || (onWindows && env.LOCALAPPDATA) || join(home, '.local/share')),
  };
}

export function dataDirectory(env: NodeJS.ProcessEnv = process.env): string {
  const { home, data } = userFolders(env);
  if (!env.XDG_DATA_HOME) {
    if (process.platform === 'darwin') return join(home, 'Library/Application Support/Lathe');
    if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData/Local'), 'Lathe');
  }
  return join(data, 'lathe');
}

/** Beside the data folder, which the sandbox hides. Not in "Application Support": a space breaks many builds. */
export const worktreesDirectory = (dataDir: string): string =>
  `${dataDir.replace('/Library/Application Support/Lathe', '/.local/share/lathe')}-worktrees`;

/** Where a chat's long command output is saved. The model reads it unasked. */
export const chatOutputDirectory = (dataDir: string, chatId: string): string => join(dataDir, 'output', chatId);

/** What the chat's sandbox has for /tmp. */
export const chatTempDirectory = (dataDir: string, chatId: string): string =>
  join(chatOutputDirectory(dataDir, chatId), 'tmp');
