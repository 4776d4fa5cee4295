import type { CallItem } from '#shared/chat.ts';
import { contentHash } from '../../../base/text.ts';
import type { FileChange } from '../../files/file-change.ts';
import type { Model } from '../model.ts';
import type { PreparedCall } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { callContext, failCall, prepareCall } from './call.ts';
import { judge, type Judged } from './consent.ts';

export interface ProposedCall extends Judged {
  call: CallItem;
  prepared: PreparedCall;
  /** This call's own part of the file's change. */
  step: FileChange;
}

/** All that the neighbouring edits of one reply would do to one file. */
export interface Proposal {
  change: FileChange;
  calls: ProposedCall[];
}

/** Prepares each edit on top of those before it. One that fails or is refused gets its result, and is left out. */
export async function propose(turn: Turn, model: Model, calls: CallItem[]): Promise<Proposal[]> {
  const proposals = new Map<string, Proposal>();
  const drafts = new Map<string, FileChange>();
  const context = { ...callContext(turn, model), drafts };

  for (const call of calls) {
    try {
      const prepared = await prepareCall(turn, call, context);
      const judged = await judge(turn, call.id, prepared.title, { tool: call.name, effects: prepared.effects });
      if (prepared.obstacle) throw new Error(prepared.obstacle);
      const write = prepared.effects.find((effect) => effect.kind === 'write');
      if (!write) throw new Error('That changes nothing.');

      const { path, after } = write;
      const earlier = proposals.get(path);
      const change = { path, before: (earlier?.change ?? write).before, after };
      const step = { path, before: earlier ? earlier.change.after : write.before, after };
      proposals.set(path, { change, calls: [...(earlier?.calls ?? []), { ...judged, call, prepared, step }] });
      drafts.set(path, change);
      if (call !== calls.at(-1)) context.seen = new Map(context.seen).set(path, contentHash(after));
    } catch (error) {
      failCall(turn, call.id, error);
    }
  }
  return [...proposals.values()];
}
