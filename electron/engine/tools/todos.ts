import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';

export const todosTool = defineTool({
  name: 'todos',
  description:
    'Replace your to-do list, which the user sees. For work of three steps or more; keep one item in progress.',
  input: z.object({
    // Loose, since models that know other agents add an `active_form` or an `id`, which mean nothing here.
    todos: z
      .array(
        z.looseObject({ content: z.string().min(1).max(500), status: z.enum(['pending', 'in_progress', 'completed']) }),
      )
      .max(100),
  }),
  kind: 'think',
  prepare({ todos }) {
    const summary = `${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} done`;
    return {
      title: todos.find(({ status }) => status === 'in_progress')?.content ?? '',
      effects: [],
      run: () =>
        Promise.resolve({
          content: `The list is updated: ${summary}.`,
          metadata: { summary, todos: todos.map(({ content, status }) => ({ content, status })) },
        }),
    };
  },
});
