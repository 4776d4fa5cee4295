import type { CallChanges } from '#shared/changes.ts';
import type { CallItem } from '#shared/chat.ts';
import { cutMiddle, messageOf } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
// The steps of one call: validate, prepare, decide, ask, run, bound, record.
import { withTimeout } from '../../../base/timeout.ts';
import type { Execution } from '../../permissions/effects.ts';
import type { Model } from '../model.ts';
import type { ChangeOrigin } from '../ports.ts';
import { type CallContext, MAX_CONTENT_LENGTH, type PreparedCall, Refusal, type RunContext } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { authorize, withNote } from './consent.ts';
import { parseInput } from './input.ts';

/** After Stop, how long a tool has to hand in what it has so far. */
const STOP_GRACE_MS = 1500;

export const callContext = (turn: Turn, model: Model): CallContext => ({
  root: turn.services.root,
  chatId: turn.actor().chatId,
  takesImages: model.takesImages,
  seen: turn.transcript.seen,
  drafts: new Map(),
});

export const originOf = (turn: Turn, callId: string): ChangeOrigin => ({
  chatId: turn.actor().chatId,
  turnId: turn.id(),
  callId,
});

export async function prepareCall(turn: Turn, call: CallItem, context: CallContext): Promise<PreparedCall> {
  const tool = turn.tools().find(({ name }) => name === call.name);
  if (!tool) {
    const names = turn.transcript.epoch?.tools.map(({ name }) => name) ?? [];
    throw new Error(`There is no tool named ${call.name}. The tools are: ${names.join(', ')}.`);
  }
  return tool.prepare(parseInput(tool, call.arguments), context);
}

export function runContext(turn: Turn, call: CallItem, title: string, execution: Execution): RunContext {
  const { transcript, services, signal } = turn;
  const showRunning = (change: Partial<CallItem>) => {
    const current = transcript.find(call.id);
    if (current?.kind === 'call' && !current.result) transcript.updateCall(call.id, { ...change, state: 'running' });
  };
  return {
    signal,
    execution,
    mayReveal: (path) => services.gate.mayReveal(call.name, path, turn.actor()),
    authorize: (effect) =>
      authorize(turn, call.id, title, { tool: call.name, effects: [effect] })
        .then((consent) => consent.execution)
        .finally(() => showRunning({})),
    report: (progress) => showRunning({ progress }),
  };
}

export function finishCall(turn: Turn, callId: string, result: ToolResult, changes?: CallChanges): void {
  turn.transcript.updateCall(callId, {
    state: result.failed ? (turn.signal.aborted ? 'stopped' : 'failed') : 'done',
    progress: undefined,
    result: { ...result, content: cutMiddle(result.content, MAX_CONTENT_LENGTH) },
    ...(changes && { changes }),
  });
}

/** After Stop it leaves the call open, for the turn to close with all the others. */
export function failCall(turn: Turn, callId: string, error: unknown): void {
  if (turn.signal.aborted) return;
  turn.transcript.updateCall(callId, {
    state: error instanceof Refusal ? 'denied' : 'failed',
    progress: undefined,
    result: { content: cutMiddle(messageOf(error), MAX_CONTENT_LENGTH), metadata: {}, failed: true },
  });
}

async function attempt(turn: Turn, model: Model, call: CallItem): Promise<ToolResult> {
  const { transcript, services, signal } = turn;
  const prepared = await prepareCall(turn, call, callContext(turn, model));
  const { title, effects } = prepared;
  const { execution, note } = await authorize(turn, call.id, title, { tool: call.name, effects });
  signal.throwIfAborted();
  transcript.updateCall(call.id, { state: 'running' });

  const run = () => {
    signal.throwIfAborted();
    return prepared.run(runContext(turn, call, title, execution));
  };
  const mayChangeFiles =
    prepared.awaitsProgram || (effects.some(({ kind }) => kind === 'command') && !execution.readOnly);
  const result = await (mayChangeFiles
    ? services.recorder.track(
        originOf(turn, call.id),
        run,
        (changes) => transcript.updateCall(call.id, { changes }),
        signal,
      )
    : run());
  return { ...result, content: withNote(result.content, note) };
}

/** Runs a call that proposes no edit. Whatever goes wrong with it becomes its result. */
export const runCall = (turn: Turn, model: Model, call: CallItem): Promise<void> =>
  withTimeout(attempt(turn, model, call), { signal: turn.signal, graceMs: STOP_GRACE_MS }).then(
    (result) => finishCall(turn, call.id, result),
    (error: unknown) => failCall(turn, call.id, error),
  );
