import { existsSync } from 'node:fs';
import { dialog, shell } from 'electron';
import { logFile } from '../../base/log.ts';

/** Opens the log in the program that the system has for it. Where that cannot be done, says where the log is. */
export async function showLog(dataDir: string): Promise<void> {
  const file = logFile(dataDir);
  const problem = existsSync(file) ? await shell.openPath(file) : 'Nothing has been logged yet.';
  if (problem) await dialog.showMessageBox({ message: problem, detail: `Lathe logs its errors in ${file}.` });
}
