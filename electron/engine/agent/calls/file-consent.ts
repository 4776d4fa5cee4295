// The one question for all the files that neighbouring calls would change.
import type { FileChoice } from '#shared/approval.ts';
import { displayPath } from '../../../base/paths.ts';
import type { FileChange } from '../../files/file-change.ts';
import { sidesOf, summarizeChange, unifiedDiff } from '../../files/review-text.ts';
import { jointQuestion } from '../../permissions/decide.ts';
import { Refusal } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { askUser, DENIED, type GatedCall, isStillCovered, logLateRefusal } from './consent.ts';
import { PendingReview } from './pending-review.ts';

const DROPPED = 'The user dropped this change in review. Nothing was written to the file.';
const OUTDATED =
  'A rule or the mode changed during the review, so this was not written. Propose it again if it is still wanted.';

/** What has become of one file's change: `final` is what the user made of it, or else `error` says why there is none. */
export interface FileOutcome {
  proposed: FileChange;
  final?: FileChange;
  error?: unknown;
}

type ChangingCall = GatedCall & { changes: FileChange[] };

const pathsOf = (calls: ChangingCall[]) => new Set(calls.flatMap(({ changes }) => changes.map(({ path }) => path)));

/** What the user had typed in a file that they then left out, as when it changed on disk, is not lost. */
function whyDropped(root: string, proposed: FileChange, choices: FileChoice[] = []): string {
  const name = displayPath(root, proposed.path);
  const typed = choices.find(({ path, keep }) => path === name && !keep)?.text;
  const sides = typed === undefined ? undefined : sidesOf(proposed);
  if (typed === undefined || sides?.kind !== 'text') return DROPPED;
  return `${DROPPED} They had revised your version like this:\n${unifiedDiff(name, sides.after, typed)}`;
}

export async function reviewChanges(
  turn: Turn,
  calls: ChangingCall[],
  changes: FileChange[],
): Promise<{ files: FileOutcome[]; note?: string }> {
  const { root } = turn.services;
  const asking = calls.filter((call) => call.changes.length > 0 && call.verdict.outcome === 'ask');
  if (!asking[0]) return { files: changes.map((change) => ({ proposed: change, final: change })) };

  const askedPaths = pathsOf(asking);
  const { asked = [], unasked = [] } = Object.groupBy(changes, ({ path }) =>
    askedPaths.has(path) ? 'asked' : 'unasked',
  );
  const review = new PendingReview(turn, asked, unasked);
  const { reason, offers } = jointQuestion(asking.map(({ verdict }) => verdict));
  const subject = { kind: 'files' as const, files: asked.map((change) => summarizeChange(root, change)) };
  const answer = await askUser(turn, asking, { tool: asking[0].action.tool, subject, reason, offers, review }).finally(
    () => review.endPreflight(),
  );

  const finals = [...(answer.kind === 'allow' ? review.chosen(answer.files) : []), ...unasked];
  const covered = await Promise.all(calls.map((call) => isStillCovered(turn, call)));
  const uncovered = calls.filter((_call, index) => !covered[index]);
  if (answer.kind === 'allow') for (const call of uncovered) logLateRefusal(turn, call, OUTDATED);
  const outdated = pathsOf(uncovered);
  const files = changes.map((proposed): FileOutcome => {
    const final = finals.find(({ path }) => path === proposed.path);
    if (final && !outdated.has(final.path)) return { proposed, final };
    return {
      proposed,
      error: new Refusal(final ? OUTDATED : answer.kind === 'deny' ? DENIED : whyDropped(root, proposed, answer.files)),
    };
  });
  return { files, note: answer.note };
}
