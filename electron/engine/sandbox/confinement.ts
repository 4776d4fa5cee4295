/** What a sandbox is to enforce. Everything else is readable and not writable, and there is no network. */
export interface Confinement {
  /** Absent for a command that writes nothing. */
  project?: {
    root: string;
    /** Exceptions to writing in the project. Some may not exist. */
    readOnly: string[];
    /** Neither read nor written. */
    hidden: string[];
    /** Readable, even under something hidden. */
    shown: string[];
  };
}
