import type { GitArguments } from './arguments.ts';

/**
 * `reads` leaves the repository as it is, which does not prove the command harmless: `git diff --output` writes a file.
 * `unknown` is not one of git's own commands, so it may be an alias.
 */
type GitKind = 'reads' | 'everyday' | 'asks' | 'remote-read' | 'remote-write' | 'unknown';

/** What a command would give up. Only the repository can tell whether that is anything of the user's. */
export type Loss =
  /** The commits that `tip` reaches and `kept` does not. There are none if either names no commit. */
  { of: 'commits'; tip: string; kept: string } | { of: 'stash'; entry: string } | { of: 'uncommitted changes' };

export interface GitAction {
  kind: GitKind;
  /** In plain words, to follow the command's name: "makes a commit". */
  does: string;
  /** Where this is harmless, the command is everyday, whatever `kind` says. Where it is not, the command asks. */
  loses?: Loss;
  /** `diff` or `log`, with the revisions that list the files which the command may rewrite without naming them. */
  rewrites?: string[];
  /** It also removes the untracked files that these patterns match. */
  takesUntracked?: string[];
  /** It replaces the files that these patterns match, uncommitted changes and all. */
  overwrites?: string[];
  readsInput?: boolean;
  /** It is told to sign, whatever the settings say. */
  signs?: boolean;
  /** Once allowed, it cannot do its work in the sandbox. That goes without saying for the two remote kinds. */
  needsOutside?: boolean;
}

export interface GitRule {
  /** What it does with none but its `options`. */
  action: GitAction | ((args: GitArguments) => GitAction);
  /** As `optionTable` takes them. Any other option makes an everyday command ask. */
  options?: string[];
  /** Options that make it ask, and what it then does. */
  risky?: Record<string, string>;
}

export const READS: GitAction = { kind: 'reads', does: 'reads the repository' };

export const everyday = (does: string, more?: Partial<GitAction>): GitAction => ({ kind: 'everyday', does, ...more });

export const asks = (does: string, more?: Partial<GitAction>): GitAction => ({ kind: 'asks', does, ...more });
