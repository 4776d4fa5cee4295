// What the Files tab shows, in each workspace.
import { create } from 'zustand';
import type { FilePlace } from '#shared/api/files.ts';
import { placeText } from '#shared/file-references.ts';
import { invoke } from './ipc.ts';
import { openPalette, openTab, toast, toastError, useLayout } from './layout.ts';
import { currentWorktreeRoot, useWorktreeRoot } from './worktrees.ts';

const MAX_EARLIER = 50;

export interface FilesView {
  /** A new object each time that the user goes somewhere. */
  shown?: FilePlace;
  /** The places to go back to, the latest last. */
  earlier: FilePlace[];
  /** The tree's open folders. */
  unfolded: ReadonlySet<string>;
  /** The tree's current row. */
  cursor?: string;
  /** Where there is no room for both, the tree shows and the file does not. */
  isBrowsing: boolean;
}

const UNUSED: FilesView = { earlier: [], unfolded: new Set(), isBrowsing: true };

/** By the worktree's root, and by `` for the user's folder. */
const useViews = create<Record<string, FilesView>>(() => ({}));

export function useFilesView(): FilesView {
  const workspace = useWorktreeRoot() ?? '';
  return useViews((views) => views[workspace] ?? UNUSED);
}

export const filesView = (): FilesView => useViews.getState()[currentWorktreeRoot() ?? ''] ?? UNUSED;

export const changeFilesView = (change: Partial<FilesView>): void =>
  useViews.setState({ [currentWorktreeRoot() ?? '']: { ...filesView(), ...change } });

/** `a/b/c` lies in `a` and `a/b`. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

const marks = { cursorLine: undefined as number | undefined, wantsFocus: false };

/** Going back returns to this line. */
export const noteCursorLine = (line: number): void => void (marks.cursorLine = line);

/** Focuses once after the user has asked for a place. A tab that only comes back into sight leaves the focus alone. */
export function focusIfAsked(target?: { focus: () => void } | null): void {
  // A palette that has just closed first hands the focus back to where it was.
  if (marks.wantsFocus) requestAnimationFrame(() => target?.focus());
  marks.wantsFocus = false;
}

function goTo(place: FilePlace, earlier: FilePlace[]): void {
  const unfolded = new Set([...filesView().unfolded, ...foldersAbove(place.path)]);
  Object.assign(marks, { cursorLine: undefined, wantsFocus: true });
  changeFilesView({ shown: { ...place }, earlier, unfolded, cursor: place.path, isBrowsing: false });
  useLayout.setState({ settingsPage: undefined, paletteOpen: false });
  openTab('files');
}

/** Shows a file of the current chat's workspace. Its path is from the root. */
export function showFile(place: FilePlace): void {
  const { shown, earlier } = filesView();
  const isMove = shown && (shown.path !== place.path || place.line !== undefined);
  const left = isMove && { path: shown.path, line: marks.cursorLine };
  goTo(place, left ? [...earlier, left].slice(-MAX_EARLIER) : earlier);
}

export function goBack(): void {
  const { earlier } = filesView();
  const place = earlier.at(-1);
  if (place) goTo(place, earlier.slice(0, -1));
}

/** Shows the file that a link or a word names. If several fit, the user chooses. */
export function followReference(place: FilePlace): void {
  const names = [{ name: place.path, orEnding: true }];
  invoke('files.locate', { workspace: currentWorktreeRoot(), names }).then((found) => {
    const [path, another] = found.flat();
    if (another) openPalette('files', placeText({ ...place, path: place.path.replace(/^(\.\.?\/)+/, '') }));
    else if (path) showFile({ ...place, path });
    else toast(`There is no \`${place.path}\` in this project.`);
  }, toastError);
}
