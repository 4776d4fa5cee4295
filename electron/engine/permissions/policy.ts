import type { GrantOffer, Mode, Rule, Span, Verdict } from '#shared/permissions.ts';
import { isSecret } from '../../base/secret-names.ts';
import type { Config } from '../config/config.ts';

/** Everything that a decision depends on, besides the call itself. */
export interface Policy extends Pick<Config, 'disabledTools' | 'bans'> {
  root: string;
  /** From crush.json, then the grants that hold for this chat. */
  rules: Rule[];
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

export interface Ruling extends Verdict {
  /** Every reason to ask, of which `reason` may tell only some. A plain edit in the project has none. */
  concerns?: string[];
  marks?: Span[];
  offers?: GrantOffer[];
}

export const allow = (basis: Verdict['basis'], reason: string): Ruling => ({ outcome: 'allow', basis, reason });
export const ask = (basis: Verdict['basis'], reason: string): Ruling => ({ outcome: 'ask', basis, reason });
export const refuse = (basis: Verdict['basis'], reason: string): Ruling => ({ outcome: 'refuse', basis, reason });

export const holdsSecrets = (path: string, { linkedSecrets }: Pick<Policy, 'linkedSecrets'>): boolean =>
  isSecret(path) || linkedSecrets.includes(path);
