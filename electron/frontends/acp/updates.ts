import type { SessionUpdate } from '@agentclientprotocol/sdk';
import type { AssistantItem, CallItem, ChatItem, ChatStatus } from '#shared/chat.ts';
import { toolCallOf } from './calls.ts';

const CHUNKS = { reasoning: 'agent_thought_chunk', text: 'agent_message_chunk' } as const;

const chunk = (
  sessionUpdate: 'user_message_chunk' | (typeof CHUNKS)[keyof typeof CHUNKS],
  text: string,
): SessionUpdate[] => (text ? [{ sessionUpdate, content: { type: 'text', text } }] : []);

/** Lathe's own words, set apart from the model's. */
export const remark = (text: string): SessionUpdate[] =>
  chunk('agent_message_chunk', `\n\n> ${text.replaceAll('\n', '\n> ')}\n\n`);

/** An editor cannot take text back, so it gets only what extends the text that it has. */
const replyUpdates = (item: AssistantItem, earlier?: ChatItem) =>
  (['reasoning', 'text'] as const).flatMap((field) => {
    const sent = earlier?.kind === 'assistant' ? earlier[field] : '';
    return chunk(CHUNKS[field], item[field].slice(sent.length));
  });

function callUpdates(root: string, item: CallItem, earlier?: ChatItem): SessionUpdate[] {
  const todos = item.result?.metadata.todos;
  const entries = todos?.map((todo) => ({ ...todo, priority: 'medium' as const }));
  return [
    earlier
      ? { sessionUpdate: 'tool_call_update', ...toolCallOf(root, item) }
      : { sessionUpdate: 'tool_call', ...toolCallOf(root, item) },
    ...(entries ? [{ sessionUpdate: 'plan' as const, entries }] : []),
  ];
}

/** What takes an editor from the `earlier` state of an item to this one. */
export function itemUpdates(root: string, item: ChatItem, earlier?: ChatItem): SessionUpdate[] {
  if (item.kind === 'user') return chunk('user_message_chunk', item.text);
  if (item.kind === 'assistant') return replyUpdates(item, earlier);
  if (item.kind === 'call') return callUpdates(root, item, earlier);
  if (item.kind === 'notice') return remark(item.text);
  return item.kind === 'epoch' && item.compaction ? remark('The earlier part of the chat was summarised.') : [];
}

export const appendedUpdates = (field: keyof typeof CHUNKS, delta: string): SessionUpdate[] =>
  chunk(CHUNKS[field], delta);

export function statusUpdates({ mode, context, cost, retry }: ChatStatus, earlier: ChatStatus): SessionUpdate[] {
  const updates = retry && retry.at !== earlier.retry?.at ? remark(`${retry.reason} Trying again.`) : [];
  if (mode !== earlier.mode) updates.push({ sessionUpdate: 'current_mode_update', currentModeId: mode });
  if (context?.window && context.tokens !== earlier.context?.tokens) {
    const price = cost.complete ? { cost: { amount: cost.dollars, currency: 'USD' } } : {};
    updates.push({ sessionUpdate: 'usage_update', used: context.tokens, size: context.window, ...price });
  }
  return updates;
}
