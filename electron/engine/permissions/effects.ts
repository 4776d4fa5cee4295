import type { WebRequest } from '#shared/approval.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Mode } from '#shared/permissions.ts';
import type { Confine, Connection } from '../../base/enclosure.ts';

/** What a call would do. Paths are absolute, with links resolved. `named` is the path as it was given. */
export type Effect =
  /** `names` lists a folder without reading its files. */
  | { kind: 'read'; path: string; named?: string; reveals: 'content' | 'names' }
  | FileEffect
  /** With `outside`, the model asks to run it outside the sandbox. */
  | { kind: 'command'; command: string; description: string; cwd: string; outside?: boolean }
  /** Waits for, or ends, a command that was allowed earlier and still runs. */
  | { kind: 'job'; action: 'await' | 'stop' }
  | FetchEffect
  /** A command in the sandbox is connecting. */
  | ({ kind: 'connect' } & Connection)
  /** A server that `isLocal` runs on this machine, so it can change the project's files. `onlyReads` is its own word. */
  | { kind: 'mcp'; server: string; tool: string; input: JsonObject; isLocal?: boolean; onlyReads?: boolean };

export type FetchEffect = { kind: 'fetch'; url: string; redirectedBy?: string } & WebRequest;

/** The pipeline itself carries these out. No two of one call may share a path. */
export type FileEffect =
  | { kind: 'write'; path: string; named?: string; before?: Uint8Array; after: Uint8Array }
  | { kind: 'move'; from: string; path: string; named?: string; before: Uint8Array; after: Uint8Array }
  | { kind: 'delete'; path: string; named?: string; before: Uint8Array };

export const isFileEffect = (effect: Effect): effect is FileEffect =>
  effect.kind === 'write' || effect.kind === 'move' || effect.kind === 'delete';

export interface Action {
  tool: string;
  effects: Effect[];
}

/** The chat that an action belongs to. */
export interface Actor {
  chatId: string;
  mode: Mode;
}

/** How an allowed command is run. */
export interface Execution {
  /** Proved to change nothing, so it needs no snapshot. */
  readOnly: boolean;
  /** Put before the shell's own arguments: the sandbox's command line, or nothing. */
  wrapper: string[];
  /** Added to the environment. */
  env: Record<string, string>;
  /** It gets no standard input, although the user could type. */
  closesInput?: boolean;
  /** Puts it in its chat's sandbox, in place of `wrapper`. */
  confine?: Confine;
}
