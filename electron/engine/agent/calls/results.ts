// Gives each call its one result, which says what really happened to its files.
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { toLf } from '#shared/line-diff.ts';
import { messageOf } from '#shared/text.ts';
import type { FileKnowledge, ToolResult } from '#shared/tool-result.ts';
import { displayPath } from '../../../base/paths.ts';
import { contentHash, decodeText } from '../../../base/text.ts';
import { type FileChange, sameBytes } from '../../files/file-change.ts';
import { summarizeChange, unifiedDiff } from '../../files/review-text.ts';
import type { KnownFiles } from '../known-files.ts';
import { ErrorWithLines, Refusal } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { withoutOldNews } from './diagnostics.ts';
import type { FileOutcome } from './file-consent.ts';
import { forModel } from './result-text.ts';

export interface CallOutcome {
  id: string;
  /** What the call proposed, and what became of each of those files. */
  changes: FileChange[];
  files: FileOutcome[];
  /** Absent when the call did not run, or threw. `error` then says why. */
  result?: ToolResult;
  error?: unknown;
  /** What hooks have to tell the model, and the new content hashes of the files that they rewrote. */
  hookNotes?: string[];
  rewritten?: Record<string, string>;
}

const textOf = (bytes?: Uint8Array) => (bytes ? toLf(decodeText(bytes)) : '');

const isAsProposed = ({ proposed, final }: FileOutcome) =>
  final !== undefined && sameBytes(proposed.after, final.after);

const hasWritten = ({ files }: CallOutcome) => files.some(({ final }) => final);

/** After Stop it leaves the call open, for the turn to close with all the others. */
export function failCall(turn: Turn, id: string, error: unknown, note?: string): void {
  const call = turn.transcript.find(id);
  if (turn.signal.aborted || (call?.kind === 'call' && call.result)) return;
  turn.transcript.updateCall(id, {
    state: error instanceof Refusal ? 'denied' : 'failed',
    progress: undefined,
    result: forModel(
      turn,
      { content: messageOf(error), metadata: error instanceof ErrorWithLines ? error.shown : {}, failed: true },
      note,
    ),
  });
}

/** From the model's version of a file to the final one, as a patch. Empty if they are the same. */
export function revisionOf(root: string, { proposed, final }: FileOutcome): string {
  if (!final || sameBytes(proposed.after, final.after)) return '';
  return unifiedDiff(displayPath(root, proposed.path), textOf(proposed.after), textOf(final.after));
}

function describeFile(root: string, file: FileOutcome, isLastCall: boolean): string {
  const { proposed, final, error } = file;
  const name = displayPath(root, proposed.path);
  if (!final) return `${name}: ${messageOf(error)}`;
  if (isAsProposed(file)) return `${name}: done as proposed.`;
  const cause = sameBytes(proposed.before, final.before)
    ? `The user dropped or changed parts of your changes to ${name} in review.`
    : `${name} changed on disk before your changes were written, and now holds a merge of both.`;
  if (!isLastCall) return `${cause} See the result of your last edit of it.`;
  return `${cause} Respect that. From your version to the file as it is now:\n${revisionOf(root, file)}`;
}

/** A file stays viewed through a change or a move. One that was changed unviewed, as by a rename, does not become so. */
function knowledgeOf(files: FileOutcome[], known: KnownFiles): FileKnowledge {
  const seen: FileKnowledge['seen'] = {};
  const unseen: FileKnowledge['unseen'] = {};
  for (const { proposed, final } of files) {
    const { path, from, before } = proposed;
    if (!final?.after || (before && known.seen.get(from ?? path) !== contentHash(before))) continue;
    seen[path] = contentHash(final.after);
    if (from) unseen[path] = known.unseen.get(from) ?? [];
    // What was never shown of a deleted file is not in a new one of its name.
    else if (!before && known.unseen.has(path)) unseen[path] = [];
  }
  return { seen, ...(Object.keys(unseen).length > 0 && { unseen }) };
}

/** The tool's own words hold only if every file is as it proposed. */
function withFiles(root: string, outcome: CallOutcome, all: CallOutcome[], known: KnownFiles) {
  const { changes, files, result, error } = outcome;
  const isLastCall = (file: FileOutcome) => all.findLast((each) => each.files.includes(file)) === outcome;
  const knowledge = knowledgeOf(files, known);
  const shown = files.flatMap((file) => {
    if (isAsProposed(file)) return changes.filter(({ path }) => path === file.proposed.path);
    return file.final && isLastCall(file) ? file.final : [];
  });
  const callChanges = { files: shown.map((change) => summarizeChange(root, change)) };
  if (result && files.every(isAsProposed)) {
    return { result: { ...result, metadata: { ...result.metadata, ...knowledge } }, changes: callChanges };
  }
  const lines = [
    ...files.map((file) => describeFile(root, file, isLastCall(file))),
    ...(result ? [] : [messageOf(error)]),
  ];
  const failed = !result || files.some((file) => file.error && !(file.error instanceof Refusal));
  const isMerged = files.some(({ proposed, final }) => final && !sameBytes(proposed.before, final.before));
  const metadata = {
    summary: failed ? 'done in part' : isMerged ? 'merged with the disk' : 'revised in review',
    ...knowledge,
  };
  return { result: { content: lines.join('\n'), metadata, ...(failed && { failed }) }, changes: callChanges };
}

function withHooks(result: ToolResult, { hookNotes = [], rewritten }: CallOutcome): ToolResult {
  if (hookNotes.length === 0) return result;
  const { seen } = result.metadata;
  const known = Object.entries(seen ?? {}).map(([path, hash]) => [path, rewritten?.[path] ?? hash] as const);
  const metadata = { ...result.metadata, seen: seen && Object.fromEntries(known) };
  return { ...result, content: [result.content, ...hookNotes].join('\n'), metadata };
}

/** The diagnostics and the user's note are about all the calls, so the model gets each of them once. */
export function recordResults(
  turn: Turn,
  outcomes: CallOutcome[],
  { diagnostics, note }: { diagnostics?: DiagnosticsReport; note?: string },
): void {
  const noted = outcomes.find(({ error }) => error instanceof Refusal) ?? outcomes.at(-1);
  const checked = outcomes.findLast(hasWritten) ?? outcomes.at(-1);
  // All are worked out before the first is recorded, which changes what the model knows of the files.
  const described = outcomes.map((outcome) =>
    hasWritten(outcome)
      ? withFiles(turn.services.root, outcome, outcomes, turn.transcript.files)
      : { result: outcome.result },
  );
  for (const [index, outcome] of outcomes.entries()) {
    const { id } = outcome;
    const ownNote = outcome === noted ? note : undefined;
    const { result, ...rest } = described[index]!;
    if (!result) {
      failCall(turn, id, outcome.error, ownNote);
      continue;
    }
    turn.transcript.updateCall(id, {
      ...rest,
      state: result.failed ? (turn.signal.aborted ? 'stopped' : 'failed') : 'done',
      progress: undefined,
      result: forModel(
        turn,
        withoutOldNews(turn, id, {
          ...withHooks(result, outcome),
          ...(outcome === checked && diagnostics && { diagnostics }),
        }),
        ownNote,
      ),
    });
  }
}
