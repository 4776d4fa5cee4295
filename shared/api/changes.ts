import { z } from 'zod';
import type { ChangeSet, FileSides, RestoreOutcome, RewindPlan, SnapshotUsage } from '../changes.ts';
import { request } from './define.ts';

const chat = z.object({ chatId: z.string() });
const scoped = chat.extend({ scope: z.object({ turnId: z.string().optional(), callId: z.string().optional() }) });
const file = scoped.extend({ path: z.string() });
const turn = chat.extend({ turnId: z.string() });

export const changeRequests = {
  'changes.list': request(scoped).returns<ChangeSet>(),
  'changes.sides': request(file).returns<FileSides>(),
  /**
   * With `text`, only as much as leaves that text. False when the same lines have changed since;
   * `force` then overwrites them.
   */
  'changes.revert': request(
    file.extend({ text: z.string().optional(), force: z.boolean().optional() }),
  ).returns<boolean>(),
  'changes.openInEditor': request(file).returns<void>(),
  'changes.previewRewind': request(turn).returns<RewindPlan>(),
  'changes.rewind': request(
    turn.extend({ restore: z.enum(['both', 'files', 'chat']), overwrite: z.array(z.string()) }),
  ).returns<RestoreOutcome>(),
  /** Undoes the latest rewind in the chat's workspace, and says which chat that was of. */
  'changes.undoRewind': request(chat).returns<RestoreOutcome & { chatId: string }>(),
  'snapshots.usage': request(z.void()).returns<SnapshotUsage>(),
  'snapshots.setCap': request(z.object({ bytes: z.int().min(2 ** 20) })).returns<void>(),
  'snapshots.clear': request(z.void()).returns<void>(),
};

export interface ChangeEvents {
  'changes.recorded': undefined;
}
