import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The checkout or app.asar. This module lies two folders below it, as source and when bundled. */
export const appRoot = resolve(import.meta.dirname, '../..');

export function dataDirectory(env: NodeJS.ProcessEnv = process.env): string {
  if (env.XDG_DATA_HOME) return resolve(env.XDG_DATA_HOME, 'lathe');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Lathe');
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? join(homedir(), 'AppData/Local'), 'Lathe');
  return join(homedir(), '.local/share/lathe');
}

/** Where a chat's long command output is saved. The model reads it unasked. */
export const chatOutputDirectory = (dataDir: string, chatId: string): string => join(dataDir, 'output', chatId);
