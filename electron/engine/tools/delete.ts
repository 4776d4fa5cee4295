import { z } from 'zod';
import { countOf } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { entryInProject, failingCall, readTree, removeEmptied } from './whole-files.ts';

export const deleteTool = defineTool({
  name: 'delete',
  description: 'Deletes a file, or a folder with all that it holds.',
  input: z.object({ path: z.string().min(1) }),
  kind: 'edit',
  prepare(input, { root }) {
    const top = entryInProject(root, input.path);
    const title = displayPath(root, top);
    try {
      const { files, folders } = readTree(root, top);
      return {
        title,
        effects: [...files].map(([path, before]) => ({ kind: 'delete', path, before })),
        run() {
          removeEmptied(folders);
          const held = folders.length > 0 ? `, with ${countOf(files.size, 'file')}` : '';
          return Promise.resolve({ content: `Deleted ${title}${held}.`, metadata: {} });
        },
      };
    } catch (error) {
      return failingCall(title, top, error);
    }
  },
});
