import type { CallItem } from '#shared/chat.ts';
import type { Model } from '../model.ts';
import type { Tool } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { runCall } from './call.ts';
import { runEdits } from './edits.ts';

const MAX_PARALLEL_READS = 8;

interface Batch {
  schedule: Tool['schedule'];
  calls: CallItem[];
}

function batchesOf(calls: CallItem[], tools: Tool[]): Batch[] {
  const batches: Batch[] = [];
  for (const call of calls) {
    const schedule = tools.find(({ name }) => name === call.name)?.schedule ?? 'action';
    const last = batches.at(-1);
    const hasRoom = schedule === 'edit' || (schedule === 'read' && last && last.calls.length < MAX_PARALLEL_READS);
    if (hasRoom && last?.schedule === schedule) last.calls.push(call);
    else batches.push({ schedule, calls: [call] });
  }
  return batches;
}

/** Neighbouring reads run together and neighbouring edits make one review. Nothing overtakes an edit or a command. */
export async function runCalls(turn: Turn, model: Model, calls: CallItem[]): Promise<void> {
  for (const batch of batchesOf(calls, turn.tools())) {
    turn.signal.throwIfAborted();
    if (batch.schedule === 'edit') await runEdits(turn, model, batch.calls);
    else await Promise.all(batch.calls.map((call) => runCall(turn, model, call)));
  }
  turn.signal.throwIfAborted();
}
