// How diffs are shown, and which files the user has viewed. It outlasts a restart.
import { create } from 'zustand';

const MAX_VIEWED = 2000;
const KEYS = { isSideBySide: 'diff-side-by-side', showsList: 'diff-file-list', viewed: 'diff-viewed' };

interface DiffSettings {
  isSideBySide: boolean;
  showsList: boolean;
  viewed: ReadonlySet<string>;
}

export const useDiffSettings = create<DiffSettings>(() => ({
  isSideBySide: localStorage.getItem(KEYS.isSideBySide) === 'true',
  showsList: localStorage.getItem(KEYS.showsList) !== 'false',
  viewed: new Set(localStorage.getItem(KEYS.viewed)?.split('\0')),
}));

export function toggleDiffSetting(name: 'isSideBySide' | 'showsList'): void {
  const value = !useDiffSettings.getState()[name];
  localStorage.setItem(KEYS[name], String(value));
  useDiffSettings.setState({ [name]: value });
}

export function setViewed(version: string, isViewed: boolean): void {
  const others = [...useDiffSettings.getState().viewed].filter((each) => each !== version);
  const viewed = (isViewed ? [...others, version] : others).slice(-MAX_VIEWED);
  localStorage.setItem(KEYS.viewed, viewed.join('\0'));
  useDiffSettings.setState({ viewed: new Set(viewed) });
}
