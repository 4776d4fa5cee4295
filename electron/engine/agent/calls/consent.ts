// The one way from a call's effects to leave to run them.
import type { Answer, ApprovalSubject } from '#shared/approval.ts';
import type { Verdict } from '#shared/permissions.ts';
import { displayPath } from '../../../base/paths.ts';
import type { Action, Decision, Execution } from '../../permissions/effects.ts';
import { Refusal } from '../tool.ts';
import type { Turn } from '../turn.ts';
import type { Question } from './approvals.ts';

/** A call that the gate has judged. */
export interface Judged {
  callId: string;
  title: string;
  action: Action;
  decision: Decision;
}

const verdictOf = ({ outcome, basis, reason, ruleId }: Decision): Verdict => ({ outcome, basis, reason, ruleId });

function record(turn: Turn, { action, title, decision }: Judged, answer?: 'allowed' | 'denied' | 'unanswered'): void {
  turn.services.gate.record({ tool: action.tool, title, verdict: verdictOf(decision), answer }, turn.actor());
}

export const withNote = (text: string, note?: string): string =>
  note?.trim() ? `${text}\nThe user's note: ${note.trim()}` : text;

export const denial = (note?: string): Refusal =>
  new Refusal(withNote('The user denied this call, so nothing was done. Do not try it another way.', note));

/** Throws a `Refusal` unless the call is allowed, or the user can be asked. */
export async function judge(turn: Turn, callId: string, title: string, action: Action): Promise<Judged> {
  const decision = await turn.services.gate.judge(action, turn.actor());
  // A slow judgement can end after Stop, when the call has its result already.
  turn.signal.throwIfAborted();
  const judged = { callId, title, action, decision };
  turn.transcript.updateCall(callId, { title, verdict: verdictOf(decision) });
  if (decision.outcome !== 'ask') record(turn, judged);
  if (decision.outcome === 'refuse') throw new Refusal(`Refused: ${decision.reason}`);
  if (decision.outcome === 'ask' && !turn.services.attended) {
    record(turn, judged, 'unanswered');
    throw new Refusal(
      `Denied: this needs the user's permission, and nobody can answer in this run. ${decision.reason}`,
    );
  }
  return judged;
}

/** Puts one question for these calls, and keeps the grant that the answer may bring. */
export async function ask(turn: Turn, calls: Judged[], question: Omit<Question, 'isSettled'>): Promise<Answer> {
  const { gate } = turn.services;
  const isSettled = async () => {
    const decisions = await Promise.all(calls.map(({ action }) => gate.judge(action, turn.actor())));
    return decisions.every(({ outcome }) => outcome === 'allow');
  };
  for (const { callId } of calls) turn.transcript.updateCall(callId, { state: 'asking' });
  const answer = await turn.approvals.ask({ ...question, isSettled }, turn.signal).catch((error: unknown) => {
    for (const call of calls) record(turn, call, 'unanswered');
    throw error;
  });
  for (const call of calls) record(turn, call, answer.kind === 'allow' ? 'allowed' : 'denied');

  const grant = answer.kind === 'allow' ? answer.grant : undefined;
  const offer = grant && question.offers[grant.offer];
  if (offer) {
    gate.grant(offer, grant.lasts, turn.actor());
    await turn.approvals.dropSettled();
  }
  return answer;
}

/** A link, a rule or the mode may change while a question is open. Consent holds only for what was shown. */
export async function isStillCovered(turn: Turn, { action, decision }: Judged): Promise<boolean> {
  const now = await turn.services.gate.judge(action, turn.actor());
  const isKnown = (concern: string) => decision.concerns?.includes(concern);
  return now.outcome === 'allow' || (now.reason === decision.reason && (now.concerns ?? []).every(isKnown));
}

function subjectOf(root: string, { action, decision }: Judged): ApprovalSubject {
  const paths: string[] = [];
  for (const effect of action.effects) {
    if (effect.kind === 'fetch' || effect.kind === 'mcp') return effect;
    if (effect.kind === 'command') {
      const { command, description, cwd } = effect;
      return { kind: 'command', command, description, folder: displayPath(root, cwd), marks: decision.marks };
    }
    paths.push(displayPath(root, effect.path));
  }
  return { kind: 'read', paths };
}

/** Judges an action that writes no file, and asks if it must. Throws a `Refusal` unless it may run. */
export async function authorize(
  turn: Turn,
  callId: string,
  title: string,
  action: Action,
): Promise<{ execution: Execution; note?: string }> {
  const judged = await judge(turn, callId, title, action);
  const { outcome, reason, offers, execution } = judged.decision;
  if (outcome === 'allow') return { execution };
  const subject = subjectOf(turn.services.root, judged);
  const answer = await ask(turn, [judged], { tool: action.tool, subject, reason, offers });
  if (answer.kind === 'deny') throw denial(answer.note);
  if (await isStillCovered(turn, judged)) return { execution, note: answer.note };
  const again = await authorize(turn, callId, title, action);
  return { ...again, note: again.note || answer.note };
}
