import type { Usage } from '#shared/model.ts';
import { countOf, messageOf } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import INSTRUCTIONS from '../../../resources/prompts/explore.md?raw';
import { runLoop } from './loop.ts';
import { describeSurroundings } from './prompt/system-prompt.ts';
import { totalUsage } from './tokens.ts';
import type { RunContext } from './tool.ts';
import { newItem, Transcript } from './transcript.ts';

const WRAP_UP_AT_STEP = 30;
const MAX_STEPS = 35;

/** Runs a loop that can only read, in a context of its own that is not stored, through the parent's gate. */
export async function explore(prompt: string, { turn: parent, callId, report }: RunContext): Promise<ToolResult> {
  let calls = 0;
  const usages: (Usage | undefined)[] = [];
  let answer = '';
  const transcript = Transcript.temporary((event) => {
    if (event.type !== 'add' && event.type !== 'update') return;
    const { item } = event;
    if (item.kind === 'epoch' && item.compaction) usages.push(item.compaction.usage);
    if (item.kind === 'assistant' && item.state === 'done') {
      usages.push(item.usage);
      // An answer that hit the output limit goes on in the next reply.
      answer += item.text;
    }
    if (item.kind === 'assistant' && item.state === 'streaming' && item.usage) usages.push(item.usage);
    if (item.kind !== 'call' || event.type !== 'add') return;
    calls++;
    answer = '';
    report({ text: `${item.name} ${item.title}` });
  });
  transcript.put({ ...newItem(), kind: 'user', text: prompt, images: [], attachments: [] });

  let steps = 0;
  const search = runLoop({
    ...parent,
    transcript,
    parentCallId: callId,
    system: `${INSTRUCTIONS}\n${describeSurroundings(parent.services.root)}`,
    tools: () => parent.tools().filter(({ kind }) => kind === 'read' || kind === 'search'),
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

  // A search that fails has had its cost too.
  const ending = await search.then(
    () => ({ content: answer }),
    (error: unknown) => ({
      content: parent.signal.aborted ? 'The user stopped the search.' : messageOf(error),
      failed: true,
    }),
  );
  return { ...ending, metadata: { summary: countOf(calls, 'call'), usage: totalUsage(usages) } };
}
