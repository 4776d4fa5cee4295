// What the model is sent, derived from a chat's items.
import type { AssistantItem, CallItem, ChatItem, EpochItem, NewsItem, UserItem } from '#shared/chat.ts';
import { resultText } from '#shared/tool-result.ts';
import type { AssistantMessage, Message, ToolCall, ToolMessage, UserMessage } from './model.ts';

/** What reaches the model in the user's role. */
type InputItem = UserItem | NewsItem | EpochItem;

/** Each epoch's messages by item, so that a step builds only what is new. */
const caches = new WeakMap<EpochItem, WeakMap<ChatItem, Message>>();

const fromLathe = (text: string) => `<lathe>\n${text}\n</lathe>`;

export function inputText(item: InputItem): string {
  if (item.kind === 'news') return fromLathe(item.text);
  if (item.kind === 'epoch') return fromLathe(item.compaction?.summary ?? '');
  const files = item.attachments.map(
    ({ name, text }) => `<attached name=${JSON.stringify(name)}>\n${text}\n</attached>`,
  );
  return [item.text, ...files].filter(Boolean).join('\n\n');
}

/** Neighbours become one message, since some chat templates refuse two in a row from the user. */
const userMessage = (inputs: InputItem[]): UserMessage => ({
  role: 'user',
  text: inputs.map(inputText).join('\n\n').toWellFormed(),
  images: inputs.flatMap((item) => (item.kind === 'user' ? item.images : [])),
});

const toolCall = (call: CallItem): ToolCall => ({
  id: call.callId,
  name: call.name.toWellFormed(),
  arguments: call.arguments.toWellFormed(),
});

const assistantMessage = (item: AssistantItem, calls: CallItem[], prefixChanged: boolean): AssistantMessage => ({
  role: 'assistant',
  text: item.text.toWellFormed(),
  reasoning: item.reasoning.toWellFormed(),
  calls: calls.map(toolCall),
  model: item.model,
  replay: item.replay,
  prefixChanged,
});

const toolMessage = ({ callId, result }: CallItem): ToolMessage => ({
  role: 'tool',
  callId,
  text: resultText(result).toWellFormed(),
  images: result?.images ?? [],
  failed: result?.failed ?? false,
});

function callsAfter(items: readonly ChatItem[], index: number): CallItem[] {
  const calls: CallItem[] = [];
  for (let next = items[++index]; next?.kind === 'call'; next = items[++index]) calls.push(next);
  return calls;
}

export const latestCompaction = (items: readonly ChatItem[]): EpochItem | undefined =>
  items.findLast((item): item is EpochItem => item.kind === 'epoch' && item.compaction !== undefined);

export function historyOf(items: readonly ChatItem[], epoch: EpochItem): Message[] {
  const cache = caches.get(epoch) ?? new WeakMap<ChatItem, Message>();
  caches.set(epoch, cache);
  const messages: Message[] = [];
  const push = (item: ChatItem, build: () => Message) => {
    const message = cache.get(item) ?? build();
    cache.set(item, message);
    messages.push(message);
  };

  const compaction = latestCompaction(items);
  let inputs: InputItem[] = compaction ? [compaction] : [];
  const pushInputs = () => {
    const last = inputs.at(-1);
    if (last) push(last, () => userMessage(inputs));
    inputs = [];
  };

  let prefixChanged = true;
  for (const [index, item] of items.entries()) {
    if (item === epoch) prefixChanged = false;
    if (item.kind === 'user' || item.kind === 'news') inputs.push(item);
    if (item.kind === 'call') push(item, () => toolMessage(item));
    if (item.kind === 'assistant' && (items[index + 1]?.kind === 'call' || /\S/.test(item.text))) {
      pushInputs();
      push(item, () => assistantMessage(item, callsAfter(items, index), prefixChanged));
    }
  }
  pushInputs();
  return messages;
}
