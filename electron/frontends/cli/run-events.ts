import type { ChatEvent, ChatItem } from '#shared/chat.ts';
import type { Usage } from '#shared/model.ts';
import type { RunEvent, RunUsage } from '#shared/run-events.ts';
import { resultText } from '#shared/tool-result.ts';

const usageOf = (usage?: Usage): RunUsage | undefined =>
  usage && {
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    cost_usd: usage.cost,
  };

/** Turns a chat's events, which tell of every change, into those of `lathe run`, which tell of each thing once. */
export class RunEvents {
  readonly #openCalls = new Set<string>();
  #retryAt?: number;

  from(event: ChatEvent): RunEvent | undefined {
    if (event.type === 'add' || event.type === 'update') return this.#fromItem(event.item, event.type === 'add');
    const retry = event.type === 'status' ? event.status.retry : undefined;
    if (!retry || retry.at === this.#retryAt) return undefined;
    this.#retryAt = retry.at;
    return { type: 'retry', attempt: retry.attempt, wait_ms: Math.max(0, retry.at - Date.now()), reason: retry.reason };
  }

  #fromItem(item: ChatItem, isNew: boolean): RunEvent | undefined {
    if (item.kind === 'notice') return { type: 'notice', level: item.level, text: item.text };
    if (item.kind === 'epoch' && item.compaction) return { type: 'compaction', usage: usageOf(item.compaction.usage) };
    if (item.kind === 'assistant' && item.state === 'done') {
      return { type: 'reply', text: item.text, reasoning: item.reasoning, usage: usageOf(item.usage) };
    }
    if (item.kind !== 'call') return undefined;
    const { callId: id, name, state, result } = item;
    if (isNew) {
      this.#openCalls.add(item.id);
      return { type: 'call', id, name, arguments: item.arguments };
    }
    const outcome = state === 'done' || state === 'denied' || state === 'stopped' ? state : 'failed';
    return result && this.#openCalls.delete(item.id)
      ? { type: 'result', id, name, outcome, content: resultText(result), usage: usageOf(result.metadata.usage) }
      : undefined;
  }
}
