// Runs a call under the eyes of the snapshots, if it may change files in ways that its effects do not say.
import type { ToolResult } from '#shared/tool-result.ts';
import { claimsOf, claimsOfArguments } from '../../checkpoints/claims.ts';
import type { Turn } from '../turn.ts';
import type { GatedCall } from './consent.ts';

/** A program's changes can be known only by a look at the files before it and after it. */
export function runTracked(turn: Turn, call: GatedCall, run: () => Promise<ToolResult>): Promise<ToolResult> {
  const { transcript, services, signal } = turn;
  const { id, title, action, verdict } = call;
  const program = action.effects.find(
    (effect) =>
      (effect.kind === 'command' && !verdict.execution.readOnly) ||
      (effect.kind === 'job' && effect.action === 'await') ||
      (effect.kind === 'mcp' && effect.isLocal),
  );
  if (!program) return run();
  return services.checkpoints.track({
    callId: id,
    turnId: () => turn.id(),
    text: title,
    // A file that a reading tool names, and that changes meanwhile, was more likely saved by the user.
    claims:
      program.kind === 'mcp'
        ? claimsOfArguments(services.root, program.onlyReads ? {} : program.input)
        : claimsOf(verdict.steps),
    awaitsJob: program.kind === 'job',
    run,
    jobOf: ({ metadata: { shellId } }) =>
      program.kind === 'command' && shellId ? services.endOfJob(shellId) : undefined,
    onChanges: (changes) => transcript.updateCall(id, { changes }),
    signal,
  });
}
