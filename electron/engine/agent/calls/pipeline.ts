// What becomes of calls that the gate has not refused: ask, baseline, write, run, hooks, compare, record.
import type { CallItem } from '#shared/chat.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { withTimeout } from '../../../base/timeout.ts';
import type { FileChange } from '../../files/file-change.ts';
import type { Origin } from '../../store/journal.ts';
import type { PreparedCall, RunContext } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { withChatsSandbox } from './chats-sandbox.ts';
import { confirm, type GatedCall, judge } from './consent.ts';
import { askerOf, brokenByProgram } from './diagnostics.ts';
import { type FileOutcome, reviewChanges } from './file-consent.ts';
import { hookResults } from './hooks-after.ts';
import type { Screening } from './hooks-before.ts';
import { rebaseAll } from './last-look.ts';
import { withNearbyNames } from './missing-path.ts';
import { type CallOutcome, failCall, recordResults } from './results.ts';
import { runTracked } from './tracking.ts';

/** After Stop, how long a tool has to hand in what it has so far. */
const STOP_GRACE_MS = 1500;

export interface ReadyCall extends GatedCall {
  prepared: PreparedCall;
  screening: Screening;
  /** This call's own part of the changes. */
  changes: FileChange[];
}

const originOf = (turn: Turn, call: ReadyCall): Origin => ({ turnId: turn.id(), callId: call.id });

const changesPath = (call: ReadyCall, path: string) => call.changes.some((change) => change.path === path);

/** The review shows files. A call that does something else, or no more than read, has a question of its own. */
const hasOwnQuestion = ({ changes, action }: ReadyCall) =>
  changes.length === 0 || action.effects.some(({ kind }) => kind === 'command' || kind === 'fetch' || kind === 'mcp');

async function ask(turn: Turn, calls: ReadyCall[], changes: FileChange[]) {
  const notes: (string | undefined)[] = [];
  for (const call of calls.filter(hasOwnQuestion)) {
    const { verdict, note } = await confirm(turn, call);
    call.verdict = verdict;
    turn.services.masks.reveal(turn.actor().chatId, verdict.revealedFiles);
    notes.push(note);
  }
  const { files, note } = await reviewChanges(turn, calls, changes);
  return { files, note: [...notes, note].filter(Boolean).join('\n') };
}

async function write(turn: Turn, calls: ReadyCall[], file: FileOutcome): Promise<FileOutcome> {
  const author = calls.findLast((call) => changesPath(call, file.proposed.path));
  if (!file.final || !author) return file;
  return turn.services.checkpoints.write(file.final, originOf(turn, author), turn.signal).then(
    () => file,
    (error: unknown) => ({ proposed: file.proposed, error }),
  );
}

function runContext(turn: Turn, call: ReadyCall): RunContext {
  const { transcript, services, signal } = turn;
  const { tool, effects } = call.action;
  const onlyLists = effects.length > 0 && effects.every((each) => each.kind === 'read' && each.reveals === 'names');
  const showRunning = (change: Partial<CallItem>) => {
    const current = transcript.find(call.id);
    if (current?.kind === 'call' && !current.result) transcript.updateCall(call.id, { ...change, state: 'running' });
  };
  const askUser: RunContext['ask'] = async (form, withdrawn = signal) => {
    withdrawn.throwIfAborted();
    transcript.updateCall(call.id, { state: 'asking' });
    try {
      return await turn.forms.ask({ ...form, callId: call.id }, AbortSignal.any([signal, withdrawn]));
    } finally {
      showRunning({});
    }
  };
  return {
    callId: call.id,
    turn,
    signal,
    execution: withChatsSandbox(turn, call.id, call.verdict.execution),
    mayReveal: (path) => services.gate.mayReveal(tool, path, onlyLists ? 'names' : 'content', turn.actor()),
    async authorize(effect) {
      try {
        const further = await judge(turn, { ...call, opinion: undefined, action: { tool, effects: [effect] } });
        return (await confirm(turn, further)).verdict.execution;
      } finally {
        showRunning({});
      }
    },
    ask: services.showsForms ? askUser : undefined,
    report: (progress) => showRunning({ progress }),
  };
}

function run(turn: Turn, call: ReadyCall): Promise<ToolResult> {
  const { signal } = turn;
  const start = () => {
    // A call whose files are written has to say so, even after Stop.
    if (hasOwnQuestion(call)) signal.throwIfAborted();
    return call.prepared.run(runContext(turn, call));
  };
  return withTimeout(runTracked(turn, call, start), { signal, graceMs: STOP_GRACE_MS });
}

async function outcomeOf(turn: Turn, call: ReadyCall, allFiles: FileOutcome[]): Promise<CallOutcome> {
  const files = allFiles.filter(({ proposed }) => changesPath(call, proposed.path));
  const outcome = { id: call.id, changes: call.changes, files };
  if (files[0] && !files.some(({ final }) => final)) return { ...outcome, error: files[0].error };
  try {
    const [result] = await Promise.all([run(turn, call), turn.services.masks.prepareFor(call.action.effects)]);
    return { ...outcome, result };
  } catch (error) {
    return { ...outcome, error: withNearbyNames(turn, call.action, error) };
  }
}

/** Takes calls that share one question to their results. `changes` is all that they would do to files. */
export async function carryOut(turn: Turn, calls: ReadyCall[], changes: FileChange[]): Promise<void> {
  const { transcript, services, signal } = turn;
  try {
    const { files: allowed, note } = await withTimeout(() => ask(turn, calls, changes), { signal });
    const finalsOf = (files: FileOutcome[]) => files.flatMap(({ final }) => final ?? []);
    const finals = finalsOf(allowed);
    for (const call of calls) {
      const goesAhead = call.changes.length === 0 || finals.some(({ path }) => changesPath(call, path));
      if (goesAhead) transcript.updateCall(call.id, { state: 'running' });
    }

    const baseline = finals.length > 0 ? await services.lsp.baseline(finals, askerOf(turn)) : undefined;
    const files: FileOutcome[] = [];
    for (const file of rebaseAll(services.root, allowed)) files.push(await write(turn, calls, file));
    const outcomes: CallOutcome[] = [];
    for (const call of calls) outcomes.push(await outcomeOf(turn, call, files));
    const written = await hookResults(turn, calls, outcomes);
    const diagnostics = baseline ? await baseline.compare(written) : await brokenByProgram(turn, calls[0]?.id);

    recordResults(turn, outcomes, { diagnostics, note });
  } catch (error) {
    for (const { id } of calls) failCall(turn, id, error);
  }
}
