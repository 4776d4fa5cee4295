import { parsePattern } from '#shared/command-pattern.ts';
import type { Rule, Span, Verdict } from '#shared/permissions.ts';
import { isInside } from '../../base/paths.ts';
import { matchesLoosely, matchesStrictly } from '../bash-analysis/command-match.ts';
import type { Access, Step } from '../bash-analysis/steps.ts';
import { banOn } from './bans.ts';
import { PLAN_REFUSAL, protectedWrite, readingConcern, shown } from './decide-files.ts';
import { commandOffers } from './offers.ts';
import { allow, ask, type Policy, refuse } from './policy.ts';
import { denyRuleOn, findRule, onTool, verdictBy } from './rules.ts';

/** One reason why a step needs consent. */
interface Doubt {
  step: Step;
  span: Span;
  reason: string;
  /** It is about a secret, or a path outside the project. */
  isGrave?: boolean;
  /** The broadest command pattern that settles it. */
  settledBy: 'kind' | 'exact' | undefined;
}

export const isReadOnly = (steps: Step[]): boolean =>
  steps.every((step) => step.implied || (!step.concern && step.accesses.every(({ use }) => use !== 'write')));

function refusalOf(tool: string, step: Step, policy: Policy): Verdict | undefined {
  const { rules } = policy;
  const denied =
    findRule(rules, 'deny', onTool(tool, step.cwd)) ??
    findRule(rules, 'deny', (rule) => rule.kind === 'command' && matchesLoosely(parsePattern(rule.pattern), step.args));
  if (denied) return { ...verdictBy(denied, policy), marks: [step.span] };
  for (const { path, use, span } of step.accesses) {
    const rule = denyRuleOn(policy, tool, path, use);
    if (rule) return { ...verdictBy(rule, policy), marks: [span] };
  }
  return undefined;
}

function accessConcern({ path, use, byShell }: Access, policy: Policy): string | undefined {
  if (use !== 'write') return readingConcern(path, use, policy);
  if (byShell) return `It writes to ${shown(path, policy)}.`;
  return readingConcern(path, use, { ...policy, readable: [policy.root] });
}

function doubtsAbout(step: Step, policy: Policy): Doubt[] {
  const { span, cwd, concern } = step;
  const doubts: Doubt[] = concern
    ? [{ step, span, reason: concern, settledBy: step.writesBlindly ? undefined : 'kind' }]
    : [];
  for (const access of step.accesses) {
    const reason = accessConcern(access, policy);
    if (!reason) continue;
    const isGrave = readingConcern(access.path, access.use, policy) !== undefined;
    doubts.push({ step, span: access.span, reason, isGrave, settledBy: access.byShell ? undefined : 'exact' });
  }
  // Command patterns hold in the project only.
  if (cwd === undefined) {
    doubts.push({ step, span, reason: 'It runs in a folder that cannot be told in advance.', settledBy: undefined });
  } else if (!(concern ? [policy.root] : policy.readable).some((folder) => isInside(folder, cwd))) {
    doubts.push({ step, span, reason: `It runs in ${shown(cwd, policy)}, outside the project.`, settledBy: undefined });
  }
  return doubts;
}

function ruleSettling(
  tool: string,
  { step, settledBy }: Doubt,
  start: string | undefined,
  { rules }: Policy,
): Rule | undefined {
  return (
    // `cd "$dir" && make` can do no more than `make -C "$dir"`, so the folder that it started in covers it.
    findRule(rules, 'allow', onTool(tool, step.cwd ?? start)) ??
    findRule(rules, 'allow', (subject) => {
      if (subject.kind !== 'command' || !settledBy || step.args.length === 0) return false;
      const pattern = parsePattern(subject.pattern);
      return (settledBy === 'kind' || !pattern.open) && matchesStrictly(pattern, [...step.settings, ...step.args]);
    })
  );
}

/** In order, with overlaps merged. */
function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

function askAbout(doubts: Doubt[], policy: Policy): Verdict {
  const ordered = doubts.toSorted((one, other) => Number(other.isGrave ?? 0) - Number(one.isGrave ?? 0));
  const reasons = [...new Set(ordered.map((doubt) => doubt.reason))];
  const more = reasons.length > 3 ? ` And ${reasons.length - 3} more.` : '';
  const unavailable =
    policy.mode === 'sandboxed-auto' && !policy.canConfine ? ' There is no sandbox to run it in.' : '';
  const steps = [...Map.groupBy(doubts, (doubt) => doubt.step)].map(([step, own]): Step => {
    if (own.some((doubt) => !doubt.settledBy)) return { ...step, grantable: undefined };
    return step.grantable && own.some((doubt) => doubt.settledBy === 'exact') ? { ...step, grantable: 'exact' } : step;
  });
  return {
    ...ask('default', reasons.slice(0, 3).join(' ') + more + unavailable),
    concerns: reasons,
    marks: mergeSpans(doubts.map((doubt) => doubt.span)),
    offers: commandOffers(steps),
  };
}

/** Asks for the reason that `main` gives, without hiding a grave doubt behind it. */
function askBeside(main: Verdict, doubts: Doubt[], policy: Policy): Verdict {
  if (doubts.length === 0) return main;
  const grave = doubts.find(({ isGrave }) => isGrave);
  const { concerns, marks, offers } = askAbout(doubts, policy);
  return { ...main, reason: grave ? `${main.reason} ${grave.reason}` : main.reason, concerns, marks, offers };
}

export function decideCommand(tool: string, steps: Step[], unconfined: boolean, policy: Policy): Verdict {
  for (const step of steps) {
    const ban = banOn(step, policy.bans);
    if (ban) return { ...refuse('ban', ban), marks: [step.span] };
  }
  for (const step of steps) {
    const refusal = refusalOf(tool, step, policy);
    if (refusal) return refusal;
  }
  const doubts = steps.filter((step) => !step.implied).flatMap((step) => doubtsAbout(step, policy));
  if (policy.mode === 'plan' && !isReadOnly(steps)) {
    const { reason, marks } = askAbout(doubts, policy);
    return { ...refuse('mode', `${reason} ${PLAN_REFUSAL}`), marks };
  }

  const rules = doubts.map((doubt) => ruleSettling(tool, doubt, steps[0]?.cwd, policy));
  const open = doubts.filter((_doubt, index) => !rules[index]);
  for (const { path, use, span } of steps.flatMap((step) => step.accesses)) {
    const guarded = use === 'write' && protectedWrite(path, policy);
    if (!guarded) continue;
    const others = open.filter((doubt) => doubt.span.start !== span.start);
    return {
      ...askBeside(guarded, others, policy),
      offers: [],
      marks: mergeSpans([span, ...open.map((doubt) => doubt.span)]),
    };
  }
  if (open.length === 0 && rules[0]) return verdictBy(rules[0], policy);
  if (unconfined) {
    const reason = 'The sandbox may have stopped this command. Allowing runs it again, outside the sandbox.';
    return askBeside(ask('default', reason), open, policy);
  }
  if (open.length === 0) return allow('harmless', 'It only reads inside the project.');
  if (policy.mode === 'sandboxed-auto' && policy.canConfine) return allow('mode', 'It runs in the sandbox.');
  return askAbout(open, policy);
}
