// What the PreToolUse hooks make of a call, and how that bears on the gate's verdict.
import type { JsonObject } from '#shared/json.ts';
import type { Mode, Verdict } from '#shared/permissions.ts';
import type { Action } from '../../permissions/effects.ts';
import { contextOf, failuresOf, type HookReport, hooksFor, runHooks, withReason } from '../hooks/run-hooks.ts';
import { objectionsOfWriteGuards } from '../hooks/write-guards.ts';
import type { Turn } from '../turn.ts';

export type HookOpinion = Pick<Verdict, 'outcome' | 'reason'>;

export interface Screening {
  /** The call's arguments, as the hooks have left them. */
  input: JsonObject;
  isChanged: boolean;
  opinion?: HookOpinion;
  /** For the model, with the call's result. */
  notes: string[];
}

function opinionOf(reports: HookReport[], mayAllow: boolean): HookOpinion | undefined {
  const saying = (wanted: HookReport['decision'], words: string) =>
    reports.flatMap(({ decision, speaker, reason }) =>
      decision === wanted ? withReason(`${speaker} ${words}`, reason) : [],
    );
  const refusals = saying('deny', 'refuses this');
  if (refusals.length > 0) return { outcome: 'refuse', reason: refusals.join(' ') };
  // One that has failed might have refused.
  const doubts = [...failuresOf(reports), ...saying('ask', 'wants you to be asked')];
  if (doubts.length > 0) return { outcome: 'ask', reason: doubts.join(' ') };
  // Only the last hook that changed the input can know what will run.
  const changer = reports.findLast(({ input }) => input);
  const allowing = (changer ? [changer] : reports).find(({ decision }) => decision === 'allow');
  if (!allowing || !mayAllow) return undefined;
  return { outcome: 'allow', reason: withReason(`${allowing.speaker} allows this`, allowing.reason) };
}

export async function screenCall(turn: Turn, action: Action, given: JsonObject): Promise<Screening> {
  const event = 'PreToolUse';
  const reports = await runHooks(turn, hooksFor(turn, event, action), { event, call: { action, input: given } });
  reports.push(...(await objectionsOfWriteGuards(turn, action)));
  const notes = contextOf(reports);
  let input = given;
  for (const { input: change } of reports) {
    if (!change) continue;
    input = { ...(!change.replaces && input), ...change.values };
    notes.push(`A hook changed the call's input: ${JSON.stringify(change.values)}`);
  }
  const opinion = opinionOf(reports, !turn.services.config.current.isBroken);
  return { input, isChanged: input !== given, opinion, notes };
}

/** A hook can always be stricter than the gate. It can waive a question, but none about a protected path or in Plan. */
export function withOpinion<FullVerdict extends Verdict>(
  verdict: FullVerdict,
  opinion: HookOpinion | undefined,
  mode: Mode,
): FullVerdict {
  if (!opinion || verdict.outcome === 'refuse') return verdict;
  const byHook = { ...verdict, ...opinion, basis: 'hook', ruleId: undefined, offers: [], offersSandbox: false };
  if (opinion.outcome === 'allow')
    return verdict.outcome === 'ask' && verdict.basis !== 'protected' && mode !== 'plan' ? byHook : verdict;
  if (opinion.outcome === 'refuse') return byHook;
  const reason = verdict.outcome === 'ask' ? `${opinion.reason} ${verdict.reason}` : opinion.reason;
  return { ...byHook, reason, concerns: [opinion.reason, ...(verdict.concerns ?? [])] };
}
