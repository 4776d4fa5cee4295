import { z } from 'zod';
import { fileChoiceSchema, type SavedMeanwhile } from '../approval.ts';
import type { FileSides } from '../changes.ts';
import type { DiagnosticsReport } from '../diagnostics.ts';
import { request } from './define.ts';

const approval = z.object({ chatId: z.string(), approvalId: z.string() });
const choices = approval.extend({ files: z.array(fileChoiceSchema) });

export const reviewRequests = {
  /** `againstDisk` takes the file as it is now for the `before` side. */
  'review.sides': request(
    approval.extend({ path: z.string(), againstDisk: z.boolean().optional() }),
  ).returns<FileSides>(),
  /** What the language servers make of the files as the user has them now. Nothing, where none covers them. */
  'review.preflight': request(choices).returns<DiagnosticsReport | undefined>(),
  /** The reviewed files that have changed on disk since they were proposed. */
  'review.savedMeanwhile': request(choices).returns<SavedMeanwhile[]>(),
};
