import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import { editSchema, prepareEdits } from './propose.ts';

export const editTool = defineTool({
  name: 'edit',
  description:
    'Replaces text in a file that you have viewed. old_string must match in exactly one place, unless replace_all is set.',
  input: z.object({ file_path: z.string().min(1), ...editSchema.shape }),
  kind: 'edit',
  uses: ['write'],
  prepare: ({ file_path, ...edit }, context) => prepareEdits(file_path, [edit], context),
});
