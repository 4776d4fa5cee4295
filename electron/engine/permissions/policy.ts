import type { Mode, Rule, Verdict } from '#shared/permissions.ts';
import { isSecret } from '../../base/secret-names.ts';
import type { Use } from '../bash-analysis/steps.ts';
import type { Config } from '../config/config.ts';

/** Everything that a decision depends on, besides the call itself. */
export interface Policy extends Pick<Config, 'disabledTools' | 'bans'> {
  root: string;
  /** From crush.json, then the grants that hold for this chat. */
  rules: Rule[];
  /** The uses of a file that a tool stands for in a rule. */
  usesOf: (tool: string) => Use[];
  mode: Mode;
  yolo: boolean;
  /** Folders that are read unasked: the project, the chat's saved output and the skills. */
  readable: string[];
  protectedPlaces: string[];
  /** Files that a link with a secret's name leads to. */
  linkedSecrets: string[];
  /** Whether "Sandboxed auto" has its sandbox. */
  canConfine: boolean;
}

export const allow = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'allow', basis, reason });
export const ask = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'ask', basis, reason });
export const refuse = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'refuse', basis, reason });

export const holdsSecrets = (path: string, { linkedSecrets }: Pick<Policy, 'linkedSecrets'>): boolean =>
  isSecret(path) || linkedSecrets.includes(path);
