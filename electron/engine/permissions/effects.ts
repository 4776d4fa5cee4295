import type { JsonObject } from '#shared/json.ts';
import type { GrantOffer, Mode, Span, Verdict } from '#shared/permissions.ts';
import type { FileChange } from '../files/file-change.ts';

/** What a call would do. Paths are absolute, with links resolved. `named` is the path as it was given. */
export type Effect =
  /** `names` lists a folder without reading its files. */
  | { kind: 'read'; path: string; named?: string; reveals: 'content' | 'names' }
  | ({ kind: 'write'; named?: string } & FileChange)
  /** `unconfined` asks to run again, outside the sandbox, a command that it stopped. */
  | { kind: 'command'; command: string; description: string; cwd: string; unconfined?: boolean }
  | { kind: 'fetch'; url: string; redirectedBy?: string }
  | { kind: 'mcp'; server: string; tool: string; input: JsonObject };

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
  /** Runs in the sandbox of "Sandboxed auto", so a failure may be the sandbox's doing. */
  confined: boolean;
  /** Tells of protected paths that the confined command has created. With `undo`, it also sets them aside. */
  review?: (undo: boolean) => Promise<string | undefined>;
}

export interface Decision extends Verdict {
  /** Every reason to ask, of which `reason` may tell only some. A plain edit in the project has none. */
  concerns?: string[];
  /** The parts of a command that need consent. */
  marks: Span[];
  /** The one to suggest comes first; none when no grant could cover the action. */
  offers: GrantOffer[];
  execution: Execution;
}

/** The gate, as the call pipeline uses it. */
export interface Gatekeeper {
  judge(action: Action, actor: Actor): Promise<Decision>;
  /** False for a file that a search must leave out: a secret, or one under a deny rule. */
  mayReveal(tool: string, path: string, actor: Actor): boolean;
  grant(offer: GrantOffer, lasts: 'chat' | 'always', actor: Actor): void;
  /** Adds a line to the activity log. `answer` is set when the gate asked. */
  record(
    entry: { tool: string; title: string; verdict: Verdict; answer?: 'allowed' | 'denied' | 'unanswered' },
    actor: Actor,
  ): void;
}
