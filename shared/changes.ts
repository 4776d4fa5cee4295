export interface FileChangeSummary {
  /** Relative to the project when inside it. */
  path: string;
  /** Where a moved file was. */
  from?: string;
  status: 'added' | 'changed' | 'deleted';
  added: number;
  removed: number;
  /** It changed while a command ran whose text does not account for it, so it may be somebody else's work. */
  isUncertain?: boolean;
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

/** In a request for a list, stands for the id of the chat's latest turn. */
export const LATEST_TURN = 'latest';

/** One turn, one call or, with neither, the whole chat. */
export interface ChangeScope {
  turnId?: string;
  callId?: string;
}

export interface ChangedFile extends FileChangeSummary {
  /** Differs whenever either side does. */
  revision: string;
  note?: string;
  /** It is new to git, and named like a file of secrets. */
  mayHoldSecrets?: boolean;
}

/** Something that cannot be shown or restored: one file or, with no path, whatever a command did. */
export interface ChangeGap {
  path?: string;
  /** A clause that can follow a colon. */
  reason: string;
}

export interface ChangeSet {
  /** With the latest turn's real id. */
  scope: ChangeScope;
  files: ChangedFile[];
  gaps: ChangeGap[];
  /** The chat's turns that changed files. */
  turns: { id: string; number: number; text: string }[];
  /** The chat's rewinds and reverts, the latest first. */
  restores: RestoreSummary[];
}

/** Why a file may hold work that is not the chat's. */
export type RewindCaution =
  /** `chat` is the title of the chat that changed it, if Lathe knows of one. */
  { kind: 'changed'; chat?: string } | { kind: 'uncertain'; command: string } | { kind: 'only-copy' };

export interface RewindRow {
  path: string;
  action: 'restore' | 'recreate' | 'delete' | 'move';
  /** Where it is moved back to. */
  to?: string;
  /** Whether it is done unless the user says otherwise. */
  isDefault: boolean;
  caution?: RewindCaution;
}

export interface RewindPlan {
  files: RewindRow[];
  gaps: ChangeGap[];
  /** The turns worked on another git branch than is checked out now. */
  branches?: { earlier: string; current: string };
  /** The commits that the turns made, the latest first. `obstacle` is a clause on why they have to stay. */
  commits?: { subjects: string[]; obstacle?: string };
}

/** Where the user departs from a plan's defaults. */
export interface RewindChoices {
  overwrite: string[];
  keep?: string[];
  takesBackCommits?: boolean;
}

export interface RestoreOutcome {
  /** Its entry in the history, unless it changed nothing. */
  restoreId?: number;
  restored: string[];
  /** Left alone: by choice, or since something else has changed them. */
  kept: string[];
  failed: ChangeGap[];
}

/** One entry of the history: a rewind, a revert, or anything else that replaced files for the user. */
export interface RestoreSummary {
  id: number;
  at: number;
  title: string;
  fileCount: number;
  /** `partly-undone`: the files that are left had changed since. `cut-short`: Lathe was closed in the middle. */
  state: 'done' | 'undone' | 'partly-undone' | 'cut-short' | 'undo-cut-short';
}

export interface SnapshotUsage {
  bytes: number;
  cap: number;
}
