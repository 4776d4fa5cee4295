import { z } from 'zod';
import type { ChangeSet, FileSides, RestoreOutcome, RewindPlan, SnapshotUsage } from '../changes.ts';
import { request } from './define.ts';

const chat = z.object({ chatId: z.string() });
const scoped = chat.extend({ scope: z.object({ turnId: z.string().optional(), callId: z.string().optional() }) });
/** `from` is where a moved file was. */
const file = scoped.extend({ path: z.string(), from: z.string().optional() });
const restore = z.object({ restoreId: z.int() });
const turn = chat.extend({ turnId: z.string() });

export const changeRequests = {
  'changes.list': request(scoped).returns<ChangeSet>(),
  'changes.sides': request(file).returns<FileSides>(),
  /**
   * With `text`, only as much as leaves that text. Gives its id in the history, or nothing when the same lines have
   * been changed by somebody else; `force` then overwrites them.
   */
  'changes.revert': request(file.extend({ text: z.string().optional(), force: z.boolean().optional() })).returns<
    number | undefined
  >(),
  'changes.openInEditor': request(file).returns<void>(),
  'changes.previewRewind': request(turn).returns<RewindPlan>(),
  'changes.rewind': request(
    turn.extend({
      restore: z.enum(['both', 'files', 'chat']),
      overwrite: z.array(z.string()),
      keep: z.array(z.string()).optional(),
      takesBackCommits: z.boolean().optional(),
    }),
  ).returns<RestoreOutcome>(),
  /** Undoes one entry of the history, and says which chat it was of. `force` overwrites files that have changed since. */
  'changes.undo': request(restore.extend({ force: z.boolean().optional() })).returns<
    RestoreOutcome & { chatId: string }
  >(),
  /** Finishes one that was cut short. */
  'changes.finish': request(restore).returns<RestoreOutcome & { chatId: string }>(),
  'snapshots.usage': request(z.void()).returns<SnapshotUsage>(),
  'snapshots.setCap': request(z.object({ bytes: z.int().min(2 ** 20) })).returns<void>(),
  'snapshots.clear': request(z.void()).returns<void>(),
};

export interface ChangeEvents {
  'changes.recorded': undefined;
}
