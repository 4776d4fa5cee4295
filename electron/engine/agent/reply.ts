import type { AssistantItem, CallItem, EpochItem } from '#shared/chat.ts';
import { countOf } from '#shared/text.ts';
import { historyOf } from './model-messages.ts';
import { type DeltaSink, type Model, ModelError, type Reply } from './model.ts';
import { withRetries } from './retry.ts';
import { estimatedUsage } from './tokens.ts';
import { newCall, newItem } from './transcript.ts';
import type { Turn } from './turn.ts';

/** Several times what any model's output limit allows. */
const MAX_REPLY_LENGTH = 4_000_000;

/** Streams the model's next reply into the transcript, with its calls, which have yet to run. */
export function requestReply(turn: Turn, model: Model, epoch: EpochItem): Promise<{ reply: Reply; calls: CallItem[] }> {
  const { transcript, signal } = turn;
  const request = { system: epoch.system, tools: epoch.tools, messages: historyOf(transcript.items, epoch) };

  return withRetries(turn, async () => {
    const blank: AssistantItem = {
      ...newItem(),
      kind: 'assistant',
      text: '',
      reasoning: '',
      state: 'streaming',
      model: model.choice,
    };
    let isShown = false;
    let length = 0;
    const sink: DeltaSink = (field, delta) => {
      if ((length += delta.length) > MAX_REPLY_LENGTH)
        throw new ModelError(
          'rejected',
          `The reply is larger than ${countOf(MAX_REPLY_LENGTH, 'character')}, so Lathe broke it off.`,
        );
      if (isShown) transcript.append(blank.id, field, delta);
      else transcript.put({ ...blank, [field]: delta });
      isShown = true;
    };
    try {
      const reply = await model.stream(request, sink, signal);
      const { text, reasoning, usage, replay } = reply;
      const calls = reply.calls.map(newCall);
      transcript.put({ ...blank, state: 'done', text, reasoning, usage, replay }, ...calls);
      if (reply.warning) transcript.notice('warning', reply.warning);
      return { reply, calls };
    } catch (error) {
      // What the user stopped stays on screen. What broke off is asked for again.
      const shown = transcript.find(blank.id);
      if (!signal.aborted) transcript.discard(blank.id);
      else if (shown?.kind === 'assistant') {
        // It is billed all the same, though the service sends its count only at the end.
        const usage = estimatedUsage(
          shown,
          transcript.items.filter((item) => item !== shown),
          epoch,
        );
        transcript.put({ ...shown, usage: { ...usage, cost: model.costOf(usage) } });
      }
      throw error;
    }
  });
}
