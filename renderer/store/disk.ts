// How views hear of changes on disk, in the workspace of the chat on screen.
import { useEffect } from 'react';
import { create } from 'zustand';
import { useChats } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { toastError } from './layout.ts';

const useDisk = create(() => ({ files: 0, repository: 0 }));
let fileViews = 0;

const follow = () =>
  void invoke('disk.follow', { chatId: useChats.getState().currentId, files: fileViews > 0 }).catch(toastError);

on('disk.changed', (kind) => useDisk.setState((counts) => ({ [kind]: counts[kind] + 1 })));
// The system may have dropped events, and a network disk sends none.
window.addEventListener('focus', () =>
  useDisk.setState(({ files, repository }) => ({ files: files + 1, repository: repository + 1 })),
);

/** Also when the folder itself is moved, removed or brought back. */
export const onRepositoryChange = (listener: () => void): void =>
  void useDisk.subscribe((now, before) => now.repository !== before.repository && listener());

/** A number that grows when HEAD, the index or the branch may have changed. */
export function useRepositoryRevision(chatId: string | undefined): number {
  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- Each chat has its workspace.
  useEffect(follow, [chatId]);
  return useDisk(({ repository }) => repository);
}

/** A number that grows when a file may have changed. The files are watched only while some view wants this. */
export function useFilesRevision(isWanted = true): number {
  useEffect(() => {
    if (!isWanted) return undefined;
    fileViews++;
    follow();
    return () => {
      fileViews--;
      follow();
    };
  }, [isWanted]);
  return useDisk(({ files, repository }) => (isWanted ? files + repository : 0));
}
