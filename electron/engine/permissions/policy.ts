import type { Mode, Rule, Verdict } from '#shared/permissions.ts';
import { isInside } from '../../base/paths.ts';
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
  /** The chat's own /tmp, by its real path. It lies in Lathe's data, and is not protected as the rest of that is. */
  temp: string;
  protectedPlaces: string[];
  /** Files that a link with a secret's name leads to. */
  linkedSecrets: string[];
  /** Where the user's programs keep their credentials. */
  secretPlaces: string[];
  /** Whether this machine has a sandbox. */
  hasSandbox: boolean;
  /** Whether a command in the sandbox can signal only its chat's processes. */
  hidesProcesses: boolean;
  /** Folders outside the project that commands in the sandbox can write to. */
  scratch: string[];
  /** The folder to offer for a path outside the project. */
  placeOf: (path: string) => string;
}

export const allow = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'allow', basis, reason });
export const ask = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'ask', basis, reason });
export const refuse = (basis: Verdict['basis'], reason: string): Verdict => ({ outcome: 'refuse', basis, reason });

export const choosesSandbox = ({ subject }: Rule): boolean => subject.kind === 'group' && subject.group === 'sandbox';

/** Whether the chat's commands run in its sandbox: by its mode, or since the user has chosen so at a question. */
export const usesSandbox = ({ hasSandbox, mode, rules }: Pick<Policy, 'hasSandbox' | 'mode' | 'rules'>): boolean =>
  hasSandbox && (mode === 'sandboxed-auto' || mode === 'plan' || rules.some(choosesSandbox));

export function holdsSecrets(
  path: string,
  facts: Pick<Policy, 'linkedSecrets' | 'secretPlaces' | 'readable'>,
): boolean {
  // A chat's saved output lies within Lathe's data, and is no secret.
  const isExcepted = (place: string) =>
    facts.readable.some((folder) => isInside(place, folder) && isInside(folder, path));
  return (
    isSecret(path) ||
    facts.linkedSecrets.includes(path) ||
    facts.secretPlaces.some((place) => isInside(place, path) && !isExcepted(place))
  );
}
