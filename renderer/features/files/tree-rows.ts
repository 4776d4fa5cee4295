import type { FolderEntry, GitState } from '#shared/api/files.ts';

export interface TreeRow extends FolderEntry {
  path: string;
  depth: number;
  isOpen: boolean;
  state?: GitState;
  /** Its place among its folder's entries, from 1, and their number. */
  position: number;
  siblings: number;
}

/** The rows in sight. A folder counts as modified when something in it has changed. */
export function treeRows(
  listings: ReadonlyMap<string, FolderEntry[]>,
  unfolded: ReadonlySet<string>,
  states: ReadonlyMap<string, GitState>,
): TreeRow[] {
  const changedFolders = new Set<string>();
  for (const [path, state] of states)
    if (state !== 'ignored') for (const { index } of path.matchAll(/\//g)) changedFolders.add(path.slice(0, index));

  const rows: TreeRow[] = [];
  function add(folder: string, depth: number, inherited?: GitState): void {
    const entries = listings.get(folder) ?? [];
    for (const [at, { name, isFolder }] of entries.entries()) {
      const path = folder ? `${folder}/${name}` : name;
      const whole = (isFolder ? states.get(`${path}/`) : undefined) ?? inherited;
      const own = isFolder ? (whole ?? states.get(path)) : (states.get(path) ?? whole);
      const state = own ?? (changedFolders.has(path) ? 'modified' : undefined);
      const isOpen = isFolder && unfolded.has(path);
      rows.push({ name, isFolder, path, depth, isOpen, state, position: at + 1, siblings: entries.length });
      if (isOpen) add(path, depth + 1, whole);
    }
  }
  add('', 0, states.get('./'));
  return rows;
}
