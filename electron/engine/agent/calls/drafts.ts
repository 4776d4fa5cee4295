import { type FileChange, sameBytes } from '../../files/file-change.ts';

/** The changes that wait for one review. Those of several calls to one file become one change. */
export class Drafts {
  readonly byPath = new Map<string, FileChange>();
  readonly #movedAway = new Set<string>();

  /** Only an edit of a draft's own text can join it. Any other change of that file needs the draft on disk first. */
  canAdd(changes: FileChange[]): boolean {
    const isFree = (path: string) => !this.byPath.has(path) && !this.#movedAway.has(path);
    return changes.every(({ path, from, before, after }) => {
      if (from) return isFree(from) && isFree(path);
      return isFree(path) || (before && after && sameBytes(before, this.byPath.get(path)?.after));
    });
  }

  add(changes: FileChange[]): void {
    for (const change of changes) {
      const { path, from, before } = this.byPath.get(change.path) ?? change;
      this.byPath.set(path, { path, from, before, after: change.after });
      if (from) this.#movedAway.add(from);
    }
  }
}
