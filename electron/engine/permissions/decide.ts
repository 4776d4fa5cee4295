import { code } from '#shared/rule-words.ts';
import type { Step } from '../bash-analysis/steps.ts';
import { decideCommand } from './decide-command.ts';
import { decideRead, decideWrite } from './decide-files.ts';
import type { Effect } from './effects.ts';
import { hostOffer, mergeOffers, toolOffer } from './offers.ts';
import { allow, ask, type Policy, refuse, type Ruling } from './policy.ts';
import { findRule, onHost, onTool, rulingBy } from './rules.ts';

/** An effect, with a command's text replaced by its steps, if they could be told. */
export type KnownEffect =
  | Exclude<Effect, { kind: 'command' }>
  | { kind: 'command'; steps: Step[] | undefined; unconfined?: boolean };

/** When a call has several effects, the first of these speaks for it. */
const PRECEDENCE = [
  'refuse ban',
  'refuse deny-rule',
  'refuse mode',
  'refuse default',
  'ask protected',
  'ask default',
  'allow allow-rule',
  'allow mode',
  'allow harmless',
];
const rank = ({ outcome, basis }: Ruling) => PRECEDENCE.indexOf(`${outcome} ${basis}`);

function decideFetch(tool: string, address: string, policy: Policy, redirectedBy?: string): Ruling {
  const url = URL.parse(address);
  if (!url?.host) return refuse('default', `${code(address)} is not a web address.`);
  const { rules, root } = policy;
  const rule =
    findRule(rules, 'deny', onHost(url)) ??
    findRule(rules, 'allow', onHost(url)) ??
    findRule(rules, 'allow', onTool(tool, root));
  if (rule) return rulingBy(rule, policy);
  const action = redirectedBy ? `${code(redirectedBy)} redirects` : 'It sends a request';
  return { ...ask('default', `${action} to ${code(url.host)}.`), offers: [hostOffer(url)] };
}

function decideEffect(tool: string, effect: KnownEffect, policy: Policy): Ruling {
  switch (effect.kind) {
    case 'read':
      return decideRead(tool, effect.path, effect.reveals, policy);
    case 'write':
      return decideWrite(tool, effect.path, policy);
    case 'command':
      if (!effect.steps)
        return refuse('default', 'The command is too long or too deeply nested to check. Split it up.');
      return decideCommand(tool, effect.steps, effect.unconfined ?? false, policy);
    case 'fetch':
      return decideFetch(tool, effect.url, policy, effect.redirectedBy);
    case 'mcp': {
      const rule = findRule(policy.rules, 'allow', onTool(tool, policy.root));
      const reason = `Lathe cannot tell what ${code(effect.tool)} of the MCP server ${code(effect.server)} does.`;
      return rule ? rulingBy(rule, policy) : { ...ask('default', reason), offers: [toolOffer(tool)] };
    }
  }
}

/** The verdict on a call, and its reason. It depends on its arguments alone. */
export function decide(tool: string, effects: KnownEffect[], policy: Policy): Ruling {
  if (policy.disabledTools.includes(tool.toLowerCase()))
    return refuse('disabled', `The tool ${code(tool)} is disabled.`);

  const rulings = effects.map((effect) => decideEffect(tool, effect, policy));
  // A path rule for a tool that has no path of its own is about the project.
  const hasPath = effects.some(({ kind }) => kind === 'read' || kind === 'write' || kind === 'command');
  const denied = findRule(policy.rules, 'deny', onTool(tool, hasPath ? undefined : policy.root));
  if (denied) rulings.push(rulingBy(denied, policy));

  const [ruling = allow('harmless', 'It changes nothing.')] = rulings.toSorted((one, other) => rank(one) - rank(other));
  if (ruling.outcome !== 'ask') return ruling;
  if (policy.yolo) return allow('yolo', '`--yolo` waives every prompt.');
  const asking = rulings.filter(({ outcome }) => outcome === 'ask');
  return { ...ruling, offers: mergeOffers(asking.map(({ offers = [] }) => offers)) };
}
