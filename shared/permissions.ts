export const MODES = ['ask', 'plan', 'accept-edits', 'sandboxed-auto'] as const;
export type Mode = (typeof MODES)[number];

/** Commands that one grant covers together. `sandbox` stands for any that the sandbox can contain. */
export type CommandGroup = 'commits' | 'remote-reads' | 'go' | 'cargo' | 'lookups' | 'sandbox';

/** Where a command runs: in the sandbox with the project read-only, in it with the project writable, or outside it. */
export type Place = 'read-only' | 'sandbox' | 'outside';

export type RuleSubject =
  /** Every call of a tool. */
  | { kind: 'tool'; tool: string }
  /** Calls of a tool (`*` for any) at or under an absolute path. */
  | { kind: 'path'; tool: string; path: string }
  /**
   * A simple command, written as shell words. A last word of `*` stands for any further arguments. It holds
   * in the project or, with `folder`, in that very folder.
   */
  | { kind: 'command'; pattern: string; folder?: string }
  | { kind: 'group'; group: CommandGroup }
  /** Reading from a host, with the fetch tool. */
  | { kind: 'host'; host: string }
  /** Any connection to a host, from the sandbox or by the fetch tool. */
  | { kind: 'connect'; host: string }
  /** A folder that commands in the sandbox can write to. */
  | { kind: 'writable'; path: string };

/** In place of a host: the usual package registries. */
export const REGISTRIES = '@registries';
/** In place of a tool's name: a connection that leaves the sandbox. */
export const NETWORK_TOOL = 'network';

export type RuleOrigin =
  | { kind: 'file'; scope: 'user' | 'project'; file: string }
  /** Remembered from "Allow all": for one chat, or else for the project. */
  | { kind: 'grant'; chatId?: string };

export interface Rule {
  /** Stable for as long as the rule stands. */
  id: string;
  effect: 'allow' | 'deny';
  subject: RuleSubject;
  origin: RuleOrigin;
}

export const GRANT_ID_PREFIX = 'grant:';
export const isGrantId = (id: string): boolean => id.startsWith(GRANT_ID_PREFIX);

/** What "Allow all" would cover. */
export interface GrantOffer {
  /** The exact scope in words, such as "`npm test …` in this project". Backticks mark code. */
  label: string;
  subjects: RuleSubject[];
}

export interface Verdict {
  outcome: 'allow' | 'ask' | 'refuse';
  basis:
    | 'disabled'
    | 'ban'
    | 'deny-rule'
    | 'protected'
    | 'allow-rule'
    | 'mode'
    | 'yolo'
    | 'hook'
    | 'harmless'
    | 'default';
  /** One sentence for the user and the model. Backticks mark code. */
  reason: string;
  ruleId?: string;
  /** Every reason to ask, of which `reason` may tell only some. A plain edit in the project has none. */
  concerns?: string[];
  /** Where a command runs, if it does. */
  place?: Place;
  /** Running commands in the sandbox from now on would make the question needless. */
  offersSandbox?: boolean;
  /** The parts of a command that need consent. */
  marks?: Span[];
  /** The one to suggest comes first; none when no grant could cover the call. */
  offers?: GrantOffer[];
}

/** The part of a verdict that is worth keeping once its question has been answered. */
export const briefVerdict = ({ outcome, basis, reason, ruleId }: Verdict): Verdict => ({
  outcome,
  basis,
  reason,
  ruleId,
});

/** UTF-16 offsets into a command. */
export interface Span {
  start: number;
  end: number;
}

export interface SandboxState {
  available: boolean;
  /** The mechanism's name, or why there is none. */
  detail: string;
}

export interface ActivityEntry {
  id: number;
  chatId: string;
  at: number;
  tool: string;
  title: string;
  /** Where a command was to run. */
  folder?: string;
  verdict: Verdict;
  /** Set when the gate asked. */
  answer?: 'allowed' | 'denied' | 'unanswered';
}
