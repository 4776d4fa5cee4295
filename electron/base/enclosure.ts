// What a terminal and a sandbox need to know of each other.

export interface EnclosedCommand {
  command: string;
  cwd: string;
  /** The ids of its living processes. */
  members(): Promise<number[]>;
}

/** One command's place in a sandbox. */
export interface Enclosure {
  /** Put before the program and its arguments. */
  wrapper: string[];
  /** Laid over the environment. A name without a value is removed from it. */
  env: Record<string, string | undefined>;
  /** What the model has yet to hear of the sandbox's doings. `output` is the command's, since the last call. */
  takeNotes(output: string): Promise<string[]>;
  /** To be called when its last process has ended. */
  close(): void;
}

export type Confine = (command: EnclosedCommand) => Promise<Enclosure>;
