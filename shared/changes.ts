export interface FileChangeSummary {
  /** Relative to the project when inside it. */
  path: string;
  /** Where a moved file was. */
  from?: string;
  status: 'added' | 'changed' | 'deleted';
  added: number;
  removed: number;
}

/**
 * Both sides of a change as text, or why they cannot be shown. A missing side is empty.
 * `unseen` says what differs besides the text, and `patch` has the changed lines of a huge file, if they are few.
 */
export type FileSides =
  | { kind: 'text'; before: string; after: string; unseen?: string }
  | { kind: 'binary' | 'huge'; beforeBytes: number; afterBytes: number; patch?: string };

/** What a call changed on disk. */
export interface CallChanges {
  files: FileChangeSummary[];
  /** Why the changes are not known, when a snapshot failed. */
  missing?: string;
}

/** One turn, one call or, with neither, the whole chat. */
export interface ChangeScope {
  turnId?: string;
  callId?: string;
}

export interface ChangedFile extends FileChangeSummary {
  /** Differs whenever either side does. */
  revision: string;
  note?: string;
}

/** Something that cannot be shown or restored: one file or, with no path, whatever a command did. */
export interface ChangeGap {
  path?: string;
  /** A clause that can follow a colon. */
  reason: string;
}

export interface ChangeSet {
  files: ChangedFile[];
  gaps: ChangeGap[];
  /** The chat's turns that changed files. */
  turns: { id: string; number: number; text: string }[];
  /** The latest rewind was of this chat, and can be undone. */
  canUndo?: boolean;
}

export interface RewindPlan {
  /** `changedSince`: by something other than the chat, most likely the user. */
  files: { path: string; action: 'restore' | 'recreate' | 'delete'; changedSince: boolean }[];
  gaps: ChangeGap[];
}

export interface RestoreOutcome {
  restored: string[];
  /** Left alone, since something else has changed them. */
  kept: string[];
  failed: ChangeGap[];
}

export interface SnapshotUsage {
  bytes: number;
  cap: number;
}
