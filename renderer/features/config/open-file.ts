import { startFile } from '#renderer/store/file-edits.ts';
import { showFile } from '#renderer/store/files.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { currentWorktreeRoot } from '#renderer/store/worktrees.ts';
import type { ConfigStatus } from '#shared/config.ts';

const EMPTY_SETTINGS = '{\n  \n}\n';

async function open(file: string, { root, files }: ConfigStatus, line?: number): Promise<void> {
  const path = file.slice(root.length + 1);
  const isInRoot = file.startsWith(root) && /^[/\\][^/\\]+$/.test(file.slice(root.length));
  // The user's own file may hold keys, which never reach the page. A worktree's copy is not the one that counts.
  if (!isInRoot || file === files.user || currentWorktreeRoot()) return invoke('config.openFile', { file });
  const isNew = (await invoke('files.read', { path }))?.kind === 'missing';
  if (isNew) startFile({ path }, EMPTY_SETTINGS);
  showFile(isNew ? { path, line: 2, column: 3 } : { path, line });
}

export const openSettingsFile = (...args: Parameters<typeof open>): void => void open(...args).catch(toastError);
