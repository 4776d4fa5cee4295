import { z } from 'zod';
import { ellipsize } from '#shared/text.ts';
import { explore } from '../agent/explore.ts';
import { defineTool } from '../agent/tool.ts';

export const agentTool = defineTool({
  name: 'agent',
  description:
    'Hand a broad search of the project to a read-only agent, and get back only its answer. It sees nothing of this chat, so say all that it needs.',
  input: z.object({ prompt: z.string().min(1) }),
  kind: 'think',
  prepare: ({ prompt }) => ({
    title: ellipsize(prompt, 200),
    effects: [],
    run: (context) => explore(prompt, context),
  }),
});
