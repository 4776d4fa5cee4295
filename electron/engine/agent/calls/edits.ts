// Neighbouring edits of one reply: one review, then one checked write for each file.
import type { Answer } from '#shared/approval.ts';
import type { CallItem } from '#shared/chat.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { displayPath } from '../../../base/paths.ts';
import { contentHash, decodeText } from '../../../base/text.ts';
import type { FileChange } from '../../files/file-change.ts';
import { summarizeChange, unifiedDiff } from '../../files/review-text.ts';
import { mergeOffers } from '../../permissions/offers.ts';
import type { Model } from '../model.ts';
import { Refusal } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { failCall, finishCall, originOf, runContext } from './call.ts';
import { ask, denial, isStillCovered, type Judged, withNote } from './consent.ts';
import { Review, sameBytes } from './pending-review.ts';
import { type Proposal, propose } from './proposals.ts';

/** A proposal, and what the user made of it. */
interface Accepted extends Proposal {
  final: FileChange;
}

const lfText = (bytes: Uint8Array) => decodeText(bytes).replaceAll('\r\n', '\n');

const asks = ({ decision }: Judged) => decision.outcome === 'ask';

function askAbout(turn: Turn, asked: Proposal[], review: Review): Promise<Answer> {
  const calls = asked.flatMap((proposal) => proposal.calls.filter(asks));
  const reasons = new Set(calls.map(({ decision }) => decision.reason));
  const grave = calls.flatMap(({ decision }) => decision.concerns ?? []);
  return ask(turn, calls, {
    tool: calls[0]?.action.tool ?? 'edit',
    subject: { kind: 'files', files: asked.map(({ change }) => summarizeChange(turn.services.root, change)) },
    reason:
      reasons.size === 1
        ? [...reasons].join('')
        : [...new Set(grave)].join(' ') || 'Changes to files need your consent.',
    offers: mergeOffers(calls.map(({ decision }) => decision.offers)),
    review,
  }).finally(() => review.endPreflight());
}

function failAll(turn: Turn, { calls }: Proposal, error: unknown): void {
  for (const { callId } of calls) failCall(turn, callId, error);
}

async function accept(turn: Turn, proposals: Proposal[]): Promise<{ accepted: Accepted[]; note?: string }> {
  const asked = proposals.filter(({ calls }) => calls.some(asks));
  const unasked = proposals.filter((proposal) => !asked.includes(proposal)).map(({ change }) => change);
  const review = new Review(
    turn.services,
    asked.map(({ change }) => change),
    unasked,
  );
  const answer: Answer = asked.length > 0 ? await askAbout(turn, asked, review) : { kind: 'allow' };
  const finals = [...(answer.kind === 'allow' ? review.chosen(answer.files) : []), ...unasked];

  const outdated = new Set<Proposal>();
  for (const proposal of asked.length > 0 && answer.kind === 'allow' ? proposals : [])
    for (const call of proposal.calls) if (!(await isStillCovered(turn, call))) outdated.add(proposal);

  // The note goes to the model once, however many calls it answers.
  let { note } = answer;
  const accepted = proposals.flatMap((proposal) => {
    const final = finals.find(({ path }) => path === proposal.change.path);
    if (final && !outdated.has(proposal)) return [{ ...proposal, final }];
    const dropped = final
      ? 'A rule or the mode changed during the review, so this was not written. Propose it again if it is still wanted.'
      : 'The user dropped this change in review. The file is as it was.';
    for (const { callId } of proposal.calls) {
      failCall(turn, callId, answer.kind === 'deny' ? denial(note) : new Refusal(withNote(dropped, note)));
      note = undefined;
    }
    return [];
  });
  return { accepted, note };
}

async function writeAll(turn: Turn, accepted: Accepted[], landed: Accepted[]): Promise<FileChange[]> {
  for (const file of accepted) {
    try {
      await turn.services.recorder.write(file.final, originOf(turn, file.calls.at(-1)?.callId ?? ''));
      landed.push(file);
    } catch (error) {
      failAll(turn, file, error);
    }
  }
  return landed.map(({ final }) => final);
}

async function report(turn: Turn, file: Accepted, last?: { diagnostics?: DiagnosticsReport; note?: string }) {
  const { root } = turn.services;
  const { change, final } = file;
  const name = displayPath(root, final.path);
  const wasRevised = !sameBytes(change.after, final.after);
  const seen = { [final.path]: contentHash(final.after) };
  for (const proposed of file.calls) {
    const { call, prepared, title, decision, step } = proposed;
    const result = await prepared.run(runContext(turn, call, title, decision.execution));
    const isFilesLast = proposed === file.calls.at(-1);
    const content = !wasRevised
      ? result.content
      : isFilesLast
        ? `The user dropped or changed parts of your changes to ${name} in review. Respect that. From your version to ` +
          `the file as it is now:\n${unifiedDiff(name, lfText(change.after), lfText(final.after))}\nYou can go on editing it without a new view.`
        : `The user revised ${name} in review: see the result of your last edit of it.`;
    const { diagnostics, note } = (isFilesLast && last) || {};
    const files = wasRevised ? (isFilesLast ? [summarizeChange(root, final)] : []) : [summarizeChange(root, step)];
    const metadata = { ...(wasRevised ? { summary: 'revised in review' } : result.metadata), seen };
    finishCall(turn, call.id, { content: withNote(content, note), metadata, diagnostics }, { files });
  }
}

export async function runEdits(turn: Turn, model: Model, calls: CallItem[]): Promise<void> {
  const { accepted, note } = await accept(turn, await propose(turn, model, calls));
  turn.signal.throwIfAborted();
  if (accepted.length === 0) return;
  for (const { callId } of accepted.flatMap((file) => file.calls))
    turn.transcript.updateCall(callId, { state: 'running' });

  const landed: Accepted[] = [];
  const finals = accepted.map(({ final }) => final);
  const diagnostics = await turn.services.checker.checkWrite(
    finals,
    () => writeAll(turn, accepted, landed),
    turn.signal,
  );
  for (const file of landed) await report(turn, file, file === landed.at(-1) ? { diagnostics, note } : undefined);
}
