/** What a process in a chat's sandbox may touch. Everything else is readable and not writable. Paths may be missing. */
export interface Confinement {
  writable: string[];
  /** Exceptions to `writable`. Where paths nest, the inner one holds, and on the same path this one does. */
  readOnly: string[];
  /** Neither read nor written. */
  hidden: string[];
  /** Readable, even under something hidden or under /tmp. */
  shown: string[];
  /** Left out on a platform that has no mounts. */
  substitutes?: Substitute[];
}

/** A folder or file that appears at another place. */
export interface Substitute {
  source: string;
  target: string;
  isWritable: boolean;
}
