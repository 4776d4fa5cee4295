import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import { editSchema, prepareEdits } from './propose.ts';

const MAX_EDITS = 500;

export const multieditTool = defineTool({
  name: 'multiedit',
  description: 'Makes several edits to one file, in order, each on the result of the last. If one fails, none is made.',
  input: z.object({ file_path: z.string().min(1), edits: z.array(editSchema).min(1).max(MAX_EDITS) }),
  kind: 'edit',
  label: 'Edit',
  uses: ['write'],
  prepare: ({ file_path, edits }, context) => prepareEdits(file_path, edits, context),
});
