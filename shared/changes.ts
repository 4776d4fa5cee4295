export interface FileChangeSummary {
  /** Relative to the project when inside it. */
  path: string;
  status: 'added' | 'changed' | 'deleted';
  added: number;
  removed: number;
}

/** Both sides of a change as text, or why they cannot be shown. A missing side is empty. */
export type FileSides =
  | { kind: 'text'; before: string; after: string }
  | { kind: 'binary' | 'huge'; beforeBytes: number; afterBytes: number };

/** What a call changed on disk. */
export interface CallChanges {
  files: FileChangeSummary[];
  /** Why the changes are not known, when a snapshot failed. */
  missing?: string;
}
