// What a terminal and a sandbox need to know of each other.

/** Every server of the user's own machine has the host `localhost`. */
export interface Destination {
  host: string;
  port: number;
}

export interface Connection extends Destination {
  /** One of the usual package registries, or a mirror that the user's own settings name. */
  isRegistry: boolean;
}

export interface ConnectionConsent {
  /** Without asking. */
  isAllowed(connection: Connection): Promise<boolean>;
  /** Asks the user if need be, until `signal` aborts. Nothing means that it may go ahead. */
  whyRefused(connection: Connection, signal: AbortSignal): Promise<string | undefined>;
}

export interface EnclosedCommand {
  command: string;
  cwd: string;
  /** The ids of its living processes. */
  members(): Promise<number[]>;
  /** Without it, the command reaches only what rules allow to the chat's other commands. */
  connections?: ConnectionConsent;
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
