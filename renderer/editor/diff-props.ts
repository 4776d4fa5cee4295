import type { FileSides } from '#shared/changes.ts';
import type { Diagnostic } from '#shared/diagnostics.ts';
import type { Hunk } from '#shared/line-diff.ts';

export type Direction = 'next' | 'previous';

/** A line to show, or the direction from which the cursor comes into a file. */
export type Destination = { line: number } | { direction: Direction };

export interface DiffHandle {
  /** Moves the cursor to a neighbouring hunk. False if there is none. */
  step(direction: Direction): boolean;
  comment(): void;
}

/** What joins one file's diff to the stack that it is in. */
export interface DiffSlot {
  isSideBySide: boolean;
  destination?: Destination;
  onArrived: () => void;
  /** Returns the function that takes it back. */
  register: (path: string, handle: DiffHandle) => () => void;
}

/** A tick box on each hunk. */
export interface HunkChoice {
  label: string;
  leftOut: Hunk[] | 'all';
  /** `text` is the file without the hunks that are left out. */
  onChange: (leftOut: Hunk[] | 'all', text: string) => void;
}

export interface DiffViewProps {
  path: string;
  slot: DiffSlot;
  /** Absent while they load. */
  sides?: FileSides;
  error?: string;
  /** Comments are kept, and sent, by this key. */
  commentScope: string;
  /** Lets the user drop hunks and type. It gets the whole text after each change. */
  onEdit?: (text: string) => void;
  edited?: string;
  /** For a diff that is not edited in place: a button on each hunk. `run` gets the text without that hunk. */
  hunkAction?: { label: string; run: (text: string) => void };
  hunkChoice?: HunkChoice;
  diagnostics?: Diagnostic[];
}
