import { dirname } from 'node:path';
import type { Rule, Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import type { Use } from '../bash-analysis/steps.ts';
import { toolsDerivedFrom } from '../config/tool-names.ts';
import { readOffers, writeOffers } from './offers.ts';
import { allow, ask, holdsSecrets, type Policy, refuse } from './policy.ts';
import { isProtected } from './protected-paths.ts';
import { denyRuleOn, onTool, verdictBy } from './rules.ts';

export const PLAN_REFUSAL = 'Plan mode is read-only. Describe the change, and the user can switch modes.';

export const shown = (path: string, { root }: Policy): string => code(displayPath(root, path), 200);

/** Why reading a path needs consent, if it does. */
export function readingConcern(path: string, use: Use, policy: Policy): string | undefined {
  if (use !== 'names' && holdsSecrets(path, policy)) return `${shown(path, policy)} usually holds secrets.`;
  if (!policy.readable.some((folder) => isInside(folder, path)))
    return `${shown(path, policy)} is outside the project.`;
  return undefined;
}

export function protectedWrite(path: string, policy: Policy): Verdict | undefined {
  if (isInside(policy.temp, path) || !isProtected(path, policy.root, policy.protectedPlaces)) return undefined;
  const reason = `${shown(path, policy)} is protected: it sets what may run, so writing to it always asks.`;
  return { ...ask('protected', reason), concerns: [reason] };
}

/** A grant on a path is for reading or for editing, by any tool. One for a folder leaves out the secrets in it. */
export function allowRuleOn(tool: string, path: string, use: Use, policy: Policy): Rule | undefined {
  const granted = use === 'write' ? 'edit' : 'view';
  return policy.rules.find(({ effect, origin, subject }) => {
    if (effect !== 'allow') return false;
    // Leave to edit a secret is no leave to move it to where it can be read.
    if (use !== 'write' && 'tool' in subject && toolsDerivedFrom(subject.tool).includes(tool)) return false;
    if (origin.kind === 'file') return onTool(tool, path)(subject);
    return (
      subject.kind === 'path' &&
      onTool(granted, path)(subject) &&
      (subject.path === path || !holdsSecrets(path, policy))
    );
  });
}

export function decideRead(tool: string, path: string, use: 'names' | 'content', policy: Policy): Verdict {
  const rule = denyRuleOn(policy, tool, path, use) ?? allowRuleOn(tool, path, use, policy);
  if (rule) return verdictBy(rule, policy);
  const concern = readingConcern(path, use, policy);
  if (concern) return { ...ask('default', concern), concerns: [concern], offers: readOffers(tool, path, policy) };
  return allow(
    'harmless',
    `It only reads ${isInside(policy.root, path) ? 'inside the project' : 'a skill or saved output'}.`,
  );
}

export function decideWrite(tool: string, path: string, policy: Policy): Verdict {
  const denied = denyRuleOn(policy, tool, path, 'write');
  if (denied) return verdictBy(denied, policy);
  if (isInside(policy.temp, path)) return allow('harmless', "It writes to the chat's own /tmp.");
  if (policy.mode === 'plan') return refuse('mode', PLAN_REFUSAL);
  const guarded = protectedWrite(path, policy);
  if (guarded) return guarded;
  const rule = allowRuleOn(tool, path, 'write', policy);
  if (rule) return verdictBy(rule, policy);

  const concern = readingConcern(path, 'write', { ...policy, readable: [policy.root] });
  if (!concern && policy.mode !== 'ask') return allow('mode', 'This mode accepts edits inside the project.');
  const offers = writeOffers(path, holdsSecrets(path, policy) ? undefined : dirname(path), policy);
  return {
    ...ask('default', concern ?? `It changes ${shown(path, policy)}.`),
    concerns: concern ? [concern] : [],
    offers,
  };
}
