/** A change that is proposed: the very bytes that the user reviews, and that reach the disk. */
export interface FileChange {
  /** Absolute, with links resolved. */
  path: string;
  /** Where a moved file lies now. `before` is what it holds there. */
  from?: string;
  /** Absent for a new file. */
  before?: Uint8Array;
  /** Absent for a file that is deleted. */
  after?: Uint8Array;
}

export const sameBytes = (a?: Uint8Array, b?: Uint8Array): boolean => (a && b ? Buffer.compare(a, b) === 0 : a === b);
