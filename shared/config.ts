import type { Mode, RuleOrigin } from './permissions.ts';

export type FileOrigin = Extract<RuleOrigin, { kind: 'file' }>;
export type Scope = FileOrigin['scope'];

export interface ConfigProblem {
  file: string;
  line?: number;
  cause: string;
  /** File, line and cause in one line. */
  message: string;
}

/** One thing that a project asks for, and that applies only once the user trusts it. */
export interface TrustItem {
  /** Changes whenever what is asked for does. */
  id: string;
  file: string;
  /** Plain words, with no text from the file. */
  summary: string;
  /** The commands, paths and addresses, one to a line, with control characters escaped. */
  details: string[];
  /** Summary and details in one line. */
  message: string;
  trusted: boolean;
}

/** A rule as it is typed. `text` is the path, pattern or host, and `tool` belongs to paths and whole tools. */
export interface RuleDraft {
  effect: 'allow' | 'deny';
  kind: 'path' | 'command' | 'host' | 'tool' | 'connect' | 'writable';
  tool: string;
  text: string;
}

export interface RuleEntry extends RuleDraft {
  /** The id of the rule, as a verdict gives it. */
  id: string;
  origin: FileOrigin;
  /** Where a path leads. */
  resolved?: string;
  waitsForTrust: boolean;
  /** Why it can never match. */
  warning?: string;
}

export interface ToolEntry {
  name: string;
  description: string;
  /** By whichever setting. */
  isOff: boolean;
  /** The files whose top-level `disabled_tools` name it. */
  disabledBy: FileOrigin[];
  /** Why switching it off does nothing. */
  warning?: string;
}

/** Something that the user has brought along, such as a hook, for Settings to list. */
export interface SetupEntry {
  kind: 'hook' | 'command' | 'script' | 'server' | 'variable';
  name: string;
  detail: string;
  file: string;
  waitsForTrust: boolean;
}

export interface ConfigStatus {
  problems: ConfigProblem[];
  /** Settings that are passed over although they look meant for Lathe. */
  notes: ConfigProblem[];
  trust: TrustItem[];
  trustsPrograms: boolean;
  defaultMode: Mode;
  root: string;
  home: string;
  /** Where a new setting goes. */
  files: Record<Scope, string>;
}
