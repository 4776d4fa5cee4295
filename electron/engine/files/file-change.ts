/** A write that is proposed: the very bytes that the user reviews, and that reach the disk. */
export interface FileChange {
  /** Absolute, with links resolved. */
  path: string;
  /** Absent for a new file. */
  before?: Uint8Array;
  after: Uint8Array;
}
