import { parsePattern } from '#shared/command-pattern.ts';
import type { Place, Rule, Span, Verdict } from '#shared/permissions.ts';
import { matchesLoosely } from '../bash-analysis/command-match.ts';
import type { Step } from '../bash-analysis/steps.ts';
import { banOn } from './bans.ts';
import { commandOffers } from './command-offers.ts';
import { reasonFor } from './command-reasons.ts';
import { isLookup, ruleSettling } from './command-rules.ts';
import { PLAN_REFUSAL, protectedWrite } from './decide-files.ts';
import { type CommandFacts, type Doubt, doubtsOf, isReadOnly, isScratch } from './doubts.ts';
import { allow, ask, holdsSecrets, type Policy, refuse, usesSandbox } from './policy.ts';
import { denyRuleOn, findRule, onTool, verdictBy } from './rules.ts';

/** A doubt, and the rule that answers it. */
type DoubtWithRule = Doubt & { rule: Rule | undefined };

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

function askAbout(doubts: Doubt[], facts: CommandFacts, policy: Policy): Verdict {
  return {
    ...ask('default', reasonFor(doubts, facts, policy)),
    concerns: [...new Set(doubts.map(({ reason }) => reason))],
    marks: mergeSpans(doubts.map(({ span }) => span)),
    offers: commandOffers(doubts, facts.steps, policy),
  };
}

function askAboutProtected(open: Doubt[], facts: CommandFacts, policy: Policy): Verdict | undefined {
  for (const { path, use, span } of facts.steps.flatMap((step) => step.accesses)) {
    const guarded =
      use === 'write' &&
      !(usesSandbox(policy) && isScratch(path, policy) && path.startsWith('/tmp/')) &&
      protectedWrite(path, policy);
    if (!guarded) continue;
    const others = open.filter((doubt) => doubt.span.start !== span.start);
    // A grave doubt must not hide behind this one.
    const grave = others.filter(({ isGrave, weight }) => isGrave || weight === 'asks' || weight === 'outside');
    return {
      ...guarded,
      reason: `${guarded.reason} ${reasonFor(grave, facts, policy)}`.trimEnd(),
      concerns: [guarded.reason, ...new Set(others.map(({ reason }) => reason))],
      marks: mergeSpans([span, ...open.map((doubt) => doubt.span)]),
      place: 'outside',
    };
  }
  return undefined;
}

/** Whether the sandbox makes the question needless. */
const isContained = ({ weight }: Doubt, { mode }: Policy) =>
  weight === 'contained' || (weight === 'edits' && mode !== 'ask');

/** With no sandbox around it, each doubt needs a rule or the user's word. */
function decideOutside(doubts: DoubtWithRule[], facts: CommandFacts, policy: Policy): Verdict {
  const open = doubts.filter(({ rule }) => !rule);
  const rule = doubts[0]?.rule;
  if (open.length === 0 && rule) {
    const onlyReads =
      isReadOnly(facts.steps) &&
      doubts.every((doubt) => doubt.rule?.origin.kind === 'grant' && doubt.rule.subject.kind === 'path');
    return { ...verdictBy(rule, policy), place: onlyReads && !usesSandbox(policy) ? 'read-only' : 'outside' };
  }
  const lookups = policy.rules.find(({ subject }) => subject.kind === 'group' && subject.group === 'lookups');
  if (lookups && !facts.outside && isLookup(doubts, policy))
    return { ...allow('mode', verdictBy(lookups, policy).reason), ruleId: lookups.id, place: 'read-only' };
  // A grant to look would not let the command's other parts do their work.
  const hasSandbox = policy.hasSandbox && !facts.outside && isLookup(doubts, policy);
  const verdict = askAbout(open, facts, { ...policy, hasSandbox });
  const isWanted = facts.outside && usesSandbox(policy) && !open.some(({ weight }) => weight === 'outside');
  const before = isWanted ? 'The model asks to leave the sandbox. ' : '';
  const after = policy.mode === 'sandboxed-auto' && !policy.hasSandbox ? ' There is no sandbox to run it in.' : '';
  const wouldBeContained = !facts.outside && doubts.every((doubt) => isContained(doubt, policy));
  const offersSandbox = policy.hasSandbox && !usesSandbox(policy) && wouldBeContained;
  return { ...verdict, reason: before + verdict.reason + after, place: 'outside', offersSandbox };
}

function decideInside(doubts: DoubtWithRule[], facts: CommandFacts, policy: Policy): Verdict {
  const place: Place = policy.mode === 'plan' || isReadOnly(facts.steps) ? 'read-only' : 'sandbox';
  const heavy = doubts.filter((doubt) => !isContained(doubt, policy));
  const open = heavy.filter(({ rule }) => !rule);
  // Consent lifts the mask from the secrets that a command reads, so it must not be given for them unseen.
  const masked = doubts.filter(
    ({ rule, access }) => !rule && access?.use === 'content' && holdsSecrets(access.path, policy),
  );
  if (open.length > 0) return { ...askAbout([...new Set([...open, ...masked])], facts, policy), place };
  if (heavy[0]?.rule && masked.length === 0) return { ...verdictBy(heavy[0].rule, policy), place };
  const limit = policy.mode === 'plan' ? ', where the project is read-only' : '';
  return { ...allow('mode', `It runs in the sandbox${limit}.`), place };
}

/** Plan refuses what is plainly meant to change something. Its sandbox stops the rest. */
function refusalInPlan(doubts: Doubt[], facts: CommandFacts, policy: Policy): Verdict | undefined {
  if (isReadOnly(facts.steps)) return undefined;
  const readsForge = ({ step: { nature, isPlain } }: Doubt) =>
    isPlain && nature?.needs === 'remote-read' && !nature.git;
  if (doubts.every((doubt) => readsForge(doubt) && doubt.about === 'program')) return undefined;
  const changes = ({ weight, about, step, started = [] }: Doubt) =>
    weight === 'edits' ||
    weight === 'outside' ||
    about === 'loss' ||
    [step, ...started].some(
      ({ nature }) =>
        nature?.git && /^(everyday|asks)$/.test(nature.git.kind) && !isScratch(nature.git.folder ?? '', policy),
    );
  const refused = policy.hasSandbox && !facts.outside ? doubts.filter(changes) : doubts;
  if (refused.length === 0) return undefined;
  const { reason, marks } = askAbout(refused, facts, policy);
  return { ...refuse('mode', `${reason} ${PLAN_REFUSAL}`), marks };
}

/** In Sandboxed auto, what the user's rules allow in full runs as it does in any other mode. */
function leavesByRule(doubts: DoubtWithRule[], { mode }: Policy): boolean {
  const allowsProgram = ({ rule, weight }: DoubtWithRule) =>
    rule?.origin.kind === 'file' || (rule?.subject.kind === 'command' && weight !== 'asks');
  return mode === 'sandboxed-auto' && doubts.every(({ rule }) => rule) && doubts.some(allowsProgram);
}

export function decideCommand(tool: string, facts: CommandFacts, policy: Policy): Verdict {
  const { steps } = facts;
  for (const step of steps) {
    const ban = banOn({ ...step, isHarmless: !step.concern }, policy.bans);
    if (ban) return { ...refuse('ban', ban), marks: [step.span] };
  }
  for (const step of steps) {
    const refusal = refusalOf(tool, step, policy);
    if (refusal) return refusal;
  }
  const doubts = doubtsOf(facts, policy).map((doubt) => ({ ...doubt, rule: ruleSettling(tool, doubt, steps, policy) }));
  const refusal = policy.mode === 'plan' ? refusalInPlan(doubts, facts, policy) : undefined;
  if (refusal) return refusal;
  const guarded = askAboutProtected(
    doubts.filter(({ rule }) => !rule),
    facts,
    policy,
  );
  if (guarded) return policy.mode === 'plan' ? { ...refuse('mode', PLAN_REFUSAL), marks: guarded.marks } : guarded;
  if (doubts.length === 0) return { ...allow('harmless', 'It only reads inside the project.'), place: 'read-only' };

  const needsOutside = facts.outside || doubts.some(({ weight }) => weight === 'outside');
  const staysInside = usesSandbox(policy) && !needsOutside && !leavesByRule(doubts, policy);
  return (staysInside ? decideInside : decideOutside)(doubts, facts, policy);
}
