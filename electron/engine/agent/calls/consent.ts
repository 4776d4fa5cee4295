// Puts a call through the gate, and asks the user where the gate says to.
import { type Answer, type ApprovalSubject, offerOf } from '#shared/approval.ts';
import { type ActivityEntry, briefVerdict } from '#shared/permissions.ts';
import { displayPath } from '../../../base/paths.ts';
import type { Action } from '../../permissions/effects.ts';
import type { Gate } from '../../permissions/gate.ts';
import { Refusal } from '../tool.ts';
import type { Turn } from '../turn.ts';
import type { Question } from './approvals.ts';
import { type HookOpinion, withOpinion } from './hooks-before.ts';

/** A call, and what the gate has said of it. */
export interface GatedCall {
  /** The id of its item in the chat. */
  id: string;
  title: string;
  action: Action;
  opinion?: HookOpinion;
  verdict: Awaited<ReturnType<Gate['judge']>>;
}

async function verdictOn(turn: Turn, { action, opinion }: Omit<GatedCall, 'verdict'>): Promise<GatedCall['verdict']> {
  const actor = turn.actor();
  return withOpinion(await turn.services.gate.judge(action, actor), opinion, actor.mode);
}

function logActivity(turn: Turn, { action, title, verdict }: GatedCall, answer?: ActivityEntry['answer']): void {
  const command = action.effects.find((effect) => effect.kind === 'command');
  const folder = command && displayPath(turn.services.root, command.cwd);
  const entry = { tool: action.tool, title, folder, verdict, answer };
  turn.services.gate.activity.add(entry, turn.actor().chatId);
}

/** The user said yes, but a rule or the mode has since said otherwise. */
export function logLateRefusal(turn: Turn, call: GatedCall, reason: string): void {
  const verdict = { ...call.verdict, outcome: 'refuse' as const, basis: 'default' as const, reason, ruleId: undefined };
  turn.transcript.updateCall(call.id, { verdict: briefVerdict(verdict) });
  logActivity(turn, { ...call, verdict });
}

export const withNote = (text: string, note?: string): string =>
  note?.trim() ? `${text}\nThe user's note: ${note.trim()}` : text;

export const DENIED = 'The user denied this call, so nothing was done. Do not try it another way.';

/** Throws a `Refusal` unless the call is allowed, or the user can be asked. */
export async function judge(turn: Turn, asked: Omit<GatedCall, 'verdict'>): Promise<GatedCall> {
  const { id, title, action, opinion } = asked;
  const verdict = await verdictOn(turn, asked);
  // A slow verdict can come after Stop, when the call has its result already.
  turn.signal.throwIfAborted();
  const call = { id, title, action, opinion, verdict };
  turn.transcript.updateCall(id, { title, verdict: briefVerdict(verdict) });
  if (verdict.outcome !== 'ask') logActivity(turn, call);
  if (verdict.outcome === 'refuse') throw new Refusal(`Refused: ${verdict.reason}`);
  if (verdict.outcome === 'ask' && !turn.services.canAsk) {
    logActivity(turn, call, 'unanswered');
    throw new Refusal(`Denied: this needs the user's permission, and nobody can answer in this run. ${verdict.reason}`);
  }
  return call;
}

/** Puts one question for these calls, and keeps the grant that the answer may bring. */
export async function askUser(
  turn: Turn,
  calls: GatedCall[],
  question: Omit<Question, 'callIds' | 'isSettled'>,
): Promise<Answer> {
  const { gate } = turn.services;
  const isSettled = async () => {
    const verdicts = await Promise.all(calls.map((call) => verdictOn(turn, call)));
    return verdicts.every(({ outcome }) => outcome === 'allow');
  };
  const callIds = turn.parentCallId ? [turn.parentCallId] : calls.map(({ id }) => id);
  for (const { id } of calls) turn.transcript.updateCall(id, { state: 'asking' });
  const answer = await turn.approvals.ask({ ...question, callIds, isSettled }, turn.signal).catch((error: unknown) => {
    for (const call of calls) logActivity(turn, call, 'unanswered');
    throw error;
  });
  for (const call of calls) logActivity(turn, call, answer.kind === 'allow' ? 'allowed' : 'denied');

  const grant = answer.kind === 'allow' ? answer.grant : undefined;
  const offer = grant && offerOf(question, grant.offer);
  if (offer) {
    gate.grant(offer, grant.lasts, turn.actor());
    await turn.approvals.dropSettled();
  }
  return answer;
}

/** A link, a rule or the mode may change while a question is open. Consent holds only for what was shown. */
async function stillCovered(turn: Turn, call: GatedCall): Promise<GatedCall['verdict'] | undefined> {
  const { verdict } = call;
  const now = await verdictOn(turn, call);
  const wasShown = (concern: string) => verdict.concerns?.includes(concern);
  const isAsShown =
    now.reason === verdict.reason && now.place === verdict.place && (now.concerns ?? []).every(wasShown);
  return now.outcome === 'allow' || isAsShown ? now : undefined;
}

export const isStillCovered = async (turn: Turn, call: GatedCall): Promise<boolean> =>
  Boolean(await stillCovered(turn, call));

function subjectOf(root: string, { action, verdict }: GatedCall): ApprovalSubject {
  const paths: string[] = [];
  for (const effect of action.effects) {
    if (effect.kind === 'fetch') {
      const { url, method, headers, body } = effect;
      return { kind: 'fetch', url, method, headers, body };
    }
    if (effect.kind === 'mcp') return { kind: 'mcp', server: effect.server, tool: effect.tool, input: effect.input };
    if (effect.kind === 'command') {
      const { command, description, cwd } = effect;
      const { marks = [], offersSandbox } = verdict;
      const place = verdict.usesSandbox ? verdict.place : undefined;
      return { kind: 'command', command, description, folder: displayPath(root, cwd), marks, place, offersSandbox };
    }
    if (effect.kind === 'read') paths.push(displayPath(root, effect.path));
  }
  return { kind: 'read', paths };
}

/** Asks about a call if its verdict says to, and again if that changes meanwhile. Throws a `Refusal` unless it may run. */
export async function confirm(turn: Turn, call: GatedCall): Promise<GatedCall & { note?: string }> {
  const { outcome, reason, offers = [] } = call.verdict;
  if (outcome === 'allow') return call;
  const subject = subjectOf(turn.services.root, call);
  const { kind, note } = await askUser(turn, [call], { tool: call.action.tool, subject, reason, offers });
  if (kind === 'deny') throw new Refusal(withNote(DENIED, note));
  const now = await stillCovered(turn, call);
  // The answer, or a change of mode, may have moved a command into the sandbox.
  if (now) return { ...call, verdict: now.place === call.verdict.place ? call.verdict : now, note };
  const again = await confirm(turn, await judge(turn, call));
  return { ...again, note: again.note || note };
}
