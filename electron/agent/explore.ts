import { countOf } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import INSTRUCTIONS from '../../resources/prompts/explore.md?raw';
import { runLoop } from './loop.ts';
import { describePlace } from './prompt/system-prompt.ts';
import { totalUsage } from './tokens.ts';
import type { RunContext } from './tool.ts';
import { newItem, Transcript } from './transcript.ts';
import type { Turn } from './turn.ts';

const READING_TOOLS = new Set(['view', 'grep', 'glob', 'ls', 'references', 'definition', 'diagnostics']);
const WRAP_UP_AT_STEP = 30;
const MAX_STEPS = 35;

/** Runs a loop that can only read, in a context of its own that is not stored, through the parent's gate. */
export async function explore(parent: Turn, prompt: string, report: RunContext['report']): Promise<ToolResult> {
  const calls = new Set<string>();
  const transcript = new Transcript([], {
    save() {},
    remove() {},
    publish(event) {
      if (event.type !== 'add' || event.item.kind !== 'call') return;
      calls.add(event.item.id);
      report({ text: `${event.item.name} ${event.item.title}` });
    },
  });
  transcript.put({ ...newItem(), kind: 'user', text: prompt, images: [], attachments: [] });

  let steps = 0;
  await runLoop({
    ...parent,
    transcript,
    system: `${INSTRUCTIONS}\n${describePlace(parent.services.root)}`,
    tools: () => parent.tools().filter(({ name }) => READING_TOOLS.has(name)),
    userTexts: () => [prompt],
    hasInput: () => false,
    report: ({ retry }) => retry && report({ text: retry.reason }),
    takeInput() {
      if (++steps > MAX_STEPS)
        throw new Error(`The search gave no answer in ${MAX_STEPS} steps. Ask something narrower.`);
      if (steps === WRAP_UP_AT_STEP) transcript.tell('Stop searching, and answer with what you have.');
      return Promise.resolve();
    },
  });

  const replies = transcript.items.filter((item) => item.kind === 'assistant');
  const usage = totalUsage(replies.map((reply) => reply.usage));
  return { content: replies.at(-1)?.text ?? '', metadata: { summary: countOf(calls.size, 'call'), usage } };
}
