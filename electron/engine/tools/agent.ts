import { z } from 'zod';
import { ellipsize } from '#shared/text.ts';
import { explore } from '../agent/explore.ts';
import { defineTool } from '../agent/tool.ts';
import type { Turn } from '../agent/turn.ts';

export const createAgentTool = (turnOf: (chatId: string) => Turn) =>
  defineTool({
    name: 'agent',
    description:
      'Hand a broad search of the project to a read-only agent, and get back only its answer. It sees nothing of this chat, so say all that it needs.',
    input: z.object({ prompt: z.string().min(1) }),
    schedule: 'read',
    prepare: ({ prompt }, { chatId }) => ({
      title: ellipsize(prompt, 200),
      effects: [],
      run: ({ report }) => explore(turnOf(chatId), prompt, report),
    }),
  });
