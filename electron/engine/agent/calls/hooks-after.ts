// Runs the PostToolUse hooks, and keeps the model's knowledge of a file that they have rewritten.
import { readFileSync, statSync } from 'node:fs';
import type { JsonObject } from '#shared/json.ts';
import { toLf } from '#shared/line-diff.ts';
import { displayPath } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';
import { contentHash, decodeText } from '../../../base/text.ts';
import { type FileChange, sameBytes } from '../../files/file-change.ts';
import { unifiedDiff } from '../../files/review-text.ts';
import { contextOf, failuresOf, hooksFor, runHooks, withReason } from '../hooks/run-hooks.ts';
import { certainPaths, runTrackedHooks } from '../hooks/tracked.ts';
import type { Turn } from '../turn.ts';
import type { GatedCall } from './consent.ts';
import type { Screening } from './hooks-before.ts';
import type { CallOutcome } from './results.ts';

const MAX_DIFF_LENGTH = 6000;
const MAX_FILE_BYTES = 20_000_000;

type HookedCall = GatedCall & { screening: Screening };

const writtenBy = ({ files }: CallOutcome) => files.flatMap(({ final }) => final ?? []);

async function notesOn(turn: Turn, { id, action, verdict, screening }: HookedCall, outcome: CallOutcome) {
  const event = 'PostToolUse';
  const hooks = hooksFor(turn, event, action);
  if (hooks.length === 0 || !outcome.result || outcome.result.failed) return undefined;
  const facts: JsonObject = { tool_response: { content: outcome.result.content } };
  const occasion = { event, call: { action, input: screening.input }, facts } as const;
  const byCommand = turn.services.checkpoints.changes.chains([turn.id()], { callId: id });
  const changed = [...writtenBy(outcome).map(({ path }) => path), ...certainPaths(byCommand)];
  const reports = await (verdict.execution.readOnly
    ? runHooks(turn, hooks, occasion)
    : runTrackedHooks(turn, hooks, occasion, changed));
  turn.transcript.warnOnce(failuresOf(reports));
  const objections = reports.flatMap(({ decision, speaker, reason }) =>
    decision === 'deny' ? withReason(`The call was carried out. ${speaker} objects`, reason) : [],
  );
  return [...objections, ...contextOf(reports)];
}

function describeRewrite(turn: Turn, { path, after }: FileChange, now: Uint8Array): string {
  const { root, gate } = turn.services;
  const name = displayPath(root, path);
  const textOf = (bytes?: Uint8Array) => toLf(bytes ? decodeText(bytes) : '');
  const diff = gate.mayReveal('view', path, 'content', turn.actor()) && unifiedDiff(name, textOf(after), textOf(now));
  return diff && diff.length <= MAX_DIFF_LENGTH
    ? `A hook has then changed ${name}:\n${diff}`
    : `A hook has then changed ${name}. View the lines that you want to edit next.`;
}

/** Adds the hooks' words to the outcomes. Returns the written files as they are afterwards. */
export async function hookResults(turn: Turn, calls: HookedCall[], outcomes: CallOutcome[]): Promise<FileChange[]> {
  const watched = new Set<FileChange>();
  for (const [index, call] of calls.entries()) {
    const outcome = outcomes[index]!;
    // After Stop, a call whose files are written still has to say so.
    const notes = await notesOn(turn, call, outcome).catch((error: unknown) => {
      if (!turn.signal.aborted) throw error;
    });
    outcome.hookNotes = [...call.screening.notes, ...(notes ?? [])];
    if (notes) for (const change of writtenBy(outcome)) watched.add(change);
  }
  const written = new Map(outcomes.flatMap(writtenBy).map((change) => [change.path, change]));
  for (const change of watched) {
    const { path, after } = change;
    const now = probe(() => (after && statSync(path).size <= MAX_FILE_BYTES ? readFileSync(path) : undefined));
    if (!now || sameBytes(now, after)) continue;
    written.set(path, { ...change, after: now });
    const last = outcomes.findLast((outcome) => writtenBy(outcome).includes(change))!;
    last.hookNotes?.push(describeRewrite(turn, change, now));
    last.rewritten = { ...last.rewritten, [path]: contentHash(now) };
  }
  return [...written.values()];
}
