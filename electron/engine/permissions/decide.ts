import type { Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { decideCommand } from './decide-command.ts';
import { decideRead, decideWrite } from './decide-files.ts';
import { decideMcp, type KnownMcpEffect } from './decide-mcp.ts';
import { decideConnection, decideFetch } from './decide-network.ts';
import type { CommandFacts } from './doubts.ts';
import type { Effect, FetchEffect, FileEffect } from './effects.ts';
import { mergeOffers } from './offers.ts';
import { allow, holdsSecrets, type Policy, refuse } from './policy.ts';
import { findRule, onTool, verdictBy } from './rules.ts';

/** An effect as the rules see it. A command's text is replaced by its steps. */
export type KnownEffect =
  | Exclude<Effect, FileEffect | { kind: 'command' | 'mcp' }>
  | KnownMcpEffect
  /** `isChats`: it goes to a server that the chat started in its sandbox. */
  | (FetchEffect & { isChats: boolean })
  | { kind: 'write'; path: string }
  | ({ kind: 'command' } & CommandFacts)
  | { kind: 'unreadable command' };

/** When a call has several effects, the first of these speaks for it. */
const PRECEDENCE = [
  'refuse ban',
  'refuse deny-rule',
  'refuse mode',
  'refuse default',
  'ask protected',
  'ask mode',
  'ask default',
  'allow allow-rule',
  'allow mode',
  'allow harmless',
];
const rank = ({ outcome, basis }: Verdict) => PRECEDENCE.indexOf(`${outcome} ${basis}`);

const HARMLESS = allow('harmless', 'It changes nothing.');

function decideEffect(tool: string, effect: KnownEffect, policy: Policy): Verdict {
  switch (effect.kind) {
    case 'read':
      return decideRead(tool, effect.path, effect.reveals, policy);
    case 'write':
      return decideWrite(tool, effect.path, policy);
    case 'command':
      return decideCommand(tool, effect, policy);
    case 'unreadable command':
      return refuse('default', 'The command is too long or too deeply nested to check. Split it up.');
    case 'job':
      return HARMLESS;
    case 'fetch':
      return decideFetch(tool, effect, policy);
    case 'connect':
      return decideConnection(effect, policy);
    case 'mcp':
      return decideMcp(tool, effect, policy);
  }
}

/** One question for several verdicts that ask. No concern is hidden behind a plain edit. */
export function jointQuestion(verdicts: Verdict[]): Required<Pick<Verdict, 'reason' | 'concerns' | 'offers'>> {
  const reasons = [...new Set(verdicts.map(({ reason }) => reason))];
  const concerns = [...new Set(verdicts.flatMap(({ concerns, reason }) => concerns ?? reason))];
  return {
    reason: (reasons.length === 1 ? reasons : concerns).join(' ') || 'Changes to files need your consent.',
    concerns,
    offers: mergeOffers(verdicts.map(({ offers = [] }) => offers)),
  };
}

/** The verdict on a call, and its reason. It depends on its arguments alone. */
export function decide(tool: string, effects: KnownEffect[], policy: Policy): Verdict {
  if (policy.disabledTools.includes(tool.toLowerCase()))
    return refuse('disabled', `The tool ${code(tool)} is disabled.`);

  const verdicts = effects.map((effect) => decideEffect(tool, effect, policy));
  // A path rule for a tool that has no path of its own is about the project.
  const hasPath = effects.some(({ kind }) => kind === 'read' || kind === 'write' || kind === 'command');
  const denied = findRule(policy.rules, 'deny', onTool(tool, hasPath ? undefined : policy.root));
  if (denied) verdicts.push(verdictBy(denied, policy));

  const [verdict = HARMLESS] = verdicts.toSorted((one, other) => rank(one) - rank(other));
  if (verdict.outcome !== 'ask') return verdict;
  if (policy.yolo) return { ...allow('yolo', '`--yolo` waives every prompt.'), place: verdict.place };
  return { ...verdict, ...jointQuestion(verdicts.filter(({ outcome }) => outcome === 'ask')) };
}

/** The files whose secrets the model may see once a call is allowed. A mode alone allows none. */
export function revealedFiles(effects: KnownEffect[], { outcome, basis }: Verdict, policy: Policy): string[] {
  const read = effects.flatMap((effect) => {
    if (effect.kind === 'read') return effect.reveals === 'content' ? effect.path : [];
    const accesses = effect.kind === 'command' ? effect.steps.flatMap((step) => step.accesses) : [];
    return accesses.flatMap(({ path, use }) => (use === 'content' ? path : []));
  });
  const hasConsent = outcome === 'ask' || basis === 'allow-rule' || basis === 'yolo';
  const isNamed = (path: string) =>
    findRule(policy.rules, 'allow', (subject) => subject.kind === 'path' && subject.path === path);
  return read.filter((path) => (holdsSecrets(path, policy) ? hasConsent : isNamed(path)));
}
