// What the analysis of a shell command hands to `decide`.
import type { Span } from '#shared/permissions.ts';
import type { Link } from '../../base/links.ts';
import type { GitSort } from './git/sort.ts';

/** One argument, as the program would receive it. */
export interface Arg {
  /** A best guess, unless `known`. */
  text: string;
  known: boolean;
  span: Span;
  /** One of several file names whose order or number is not certain. */
  loose?: boolean;
  /** Unknown only by an exit status, so it is harmless to print. */
  printable?: boolean;
}

/**
 * `tree` reads everything under a folder, and nobody has looked at what that is.
 * `mention` is an argument of an unknown program, which may or may not be a path.
 */
export type Use = 'names' | 'content' | 'tree' | 'write' | 'mention';

export interface Access {
  /** Absolute, with links resolved. */
  path: string;
  /** The links that its name leads through. */
  links?: Link[];
  use: Use;
  span: Span;
  /** The shell's doing, so no rule about the program covers it. */
  byShell?: boolean;
  /** What a write does to what is there. `edits` creates or adds to it. Absent for a folder that only receives files. */
  change?: 'edits' | 'replaces' | 'removes' | 'moves';
  /** Where it `moves`. */
  to?: string;
  /** Part of its name is known only when the command runs. */
  isGuess?: boolean;
}

/** What the words of a command that is not harmless tell of it. */
export interface Nature {
  /** In plain words: "makes a commit". */
  does?: string;
  /** Why it cannot work in a sandbox. `host` is the user's logins, desktop or services. */
  needs?: 'remote-read' | 'remote-write' | 'host';
  /** It changes files that its words do not name one by one, as a formatter or `git stash` does. */
  editsFiles?: boolean;
  /** `folder` is where it works, after `-C`. */
  git?: GitSort & { words: string[]; folder: string | undefined };
}

/** One simple command, or one piece of syntax that acts by itself. */
export interface Step {
  span: Span;
  /** Undefined after a `cd` that could not be followed. */
  cwd: string | undefined;
  args: Arg[];
  /** The `NAME=value` words before it that could change what it does. */
  settings: Arg[];
  accesses: Access[];
  /** Why it is not proved to change nothing. Absent when it is. */
  concern?: string;
  nature?: Nature;
  /** Its concern is only that Lathe does not know the program to be harmless. */
  isUnknown?: boolean;
  /** Its concern is only that it reads where the analysis may not look. */
  isOutOfBounds?: boolean;
  /** Its program is a known reader, given an argument that cannot be told in advance. */
  hasUnknownArgument?: boolean;
  /** Its program is the one that everybody knows by that name, and no variable is set for it. */
  isPlain?: boolean;
  /** The broadest grant that may be offered: for commands of its kind, or for these very words. */
  grantable?: 'kind' | 'exact';
  /** It writes to a file whose name is not known, so no pattern can cover it. */
  writesBlindly?: boolean;
  /** Its program is a function of the command, or a file of the project. */
  isOwn?: boolean;
  /** Another step answers for it, so it only meets bans, deny rules and protected paths. */
  implied?: boolean;
}
