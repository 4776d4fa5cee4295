import { create } from 'zustand';
import type { AppState, Folder, Warning } from '#shared/api/window.ts';
import type { FolderStatus } from '#shared/api/workspace.ts';
import type { Appearance } from '#shared/appearance.ts';
import { followUnread } from './chat-marks.ts';
import { connectChats, selectChat } from './chats.ts';
import { onRepositoryChange } from './disk.ts';
import { keepEdits } from './file-edits.ts';
import { invoke, on } from './ipc.ts';
import { toast, toastError } from './layout.ts';
import { keepDrafts } from './saved-drafts.ts';
import { keepView } from './saved-view.ts';
import { connectWorktrees } from './worktrees.ts';

interface App extends Pick<AppState, 'appearance' | 'recents'>, FolderStatus {
  loaded: boolean;
  /** The open project. */
  folder?: Folder;
}

export const useApp = create<App>(() => ({
  loaded: false,
  appearance: { theme: 'system', zoom: 100 },
  recents: [],
  missing: false,
}));

/** Without a path, asks for one. */
export const openFolder = (path?: string): void => void invoke('app.openFolder', { path }).catch(toastError);

export const setAppearance = (change: Partial<Appearance>): void =>
  void invoke('app.setAppearance', change).catch(toastError);

function followFolder(): void {
  const check = () =>
    void invoke('workspace.status').then(({ missing, branch }) => useApp.setState({ missing, branch }), toastError);
  onRepositoryChange(check);
  connectWorktrees(check).catch(toastError);
}

export async function connectApp(): Promise<void> {
  const warn = ({ text, chatId }: Warning) => toast(text, { tone: 'warning', chatId });
  on('app.warning', warn);
  on('app.changed', (shared) => useApp.setState(shared));
  on('app.showChat', selectChat);
  const { project, warnings, ...shared } = await invoke('app.state');
  for (const warning of warnings) warn(warning);
  if (project) {
    keepDrafts(project.drafts);
    keepEdits().catch(toastError);
    keepView(project.view, await connectChats());
    followUnread();
    followFolder();
  }
  useApp.setState({ ...shared, folder: project?.folder, loaded: true });
}
