import type { AssistantItem, ChatItem, EpochItem } from '#shared/chat.ts';
import type { Usage } from '#shared/model.ts';
import { latestCompaction } from './model-messages.ts';

/** On the low side, which is the safe one for code. */
export const CHARACTERS_PER_TOKEN = 3.5;
const TOKENS_PER_IMAGE = 1500;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

const estimate = (characters: number, images = 0) =>
  Math.ceil(characters / CHARACTERS_PER_TOKEN) + images * TOKENS_PER_IMAGE;

export function tokensOf(item: ChatItem): number {
  switch (item.kind) {
    case 'user':
      return estimate(item.text.length + sum(item.attachments.map(({ text }) => text.length)), item.images.length);
    case 'assistant':
      return estimate(item.text.length + item.reasoning.length);
    case 'call':
      return estimate(item.arguments.length + (item.result?.content.length ?? 0), item.result?.images?.length);
    case 'news':
      return estimate(item.text.length);
    default:
      return 0;
  }
}

export const totalTokens = (items: readonly ChatItem[]): number => sum(items.map(tokensOf));

export const instructionTokens = ({ system, tools }: EpochItem): number =>
  estimate(system.length + JSON.stringify(tools).length);

/** Zero for a server that does not count. */
function countedTokens(item: ChatItem | undefined): number {
  const usage = item?.kind === 'assistant' ? item.usage : undefined;
  const prompt = usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
  return prompt && prompt + (usage?.output ?? 0);
}

/** The size of the next request: the provider's last count, with an estimate for what came since. */
export function contextTokens(items: readonly ChatItem[], epoch: EpochItem): number {
  const index = items.findLastIndex((item) => item === epoch || countedTokens(item) > 0);
  const counted = countedTokens(items[index]);
  if (counted > 0) return counted + totalTokens(items.slice(index + 1));
  const summary = latestCompaction(items)?.compaction?.summary ?? '';
  return instructionTokens(epoch) + estimate(summary.length) + totalTokens(items);
}

/** For a reply that the service did not get to count. If it cached the last request, that part is taken as cached now. */
export function estimatedUsage(reply: AssistantItem, before: readonly ChatItem[], epoch: EpochItem): Usage {
  const prompt = contextTokens(before, epoch);
  const last = before.findLast((item) => item === epoch || countedTokens(item) > 0);
  const usage = last?.kind === 'assistant' ? last.usage : undefined;
  const cacheRead = usage && usage.cacheRead + usage.cacheWrite > 0 ? countedTokens(last) - usage.output : 0;
  return { input: prompt - cacheRead, output: tokensOf(reply), cacheRead, cacheWrite: 0 };
}

/** The cost is known only if that of each part is. */
export const totalUsage = (parts: (Usage | undefined)[]): Usage => ({
  input: sum(parts.map((part) => part?.input ?? 0)),
  output: sum(parts.map((part) => part?.output ?? 0)),
  cacheRead: sum(parts.map((part) => part?.cacheRead ?? 0)),
  cacheWrite: sum(parts.map((part) => part?.cacheWrite ?? 0)),
  cost: parts.every((part) => part?.cost !== undefined) ? sum(parts.map((part) => part?.cost ?? 0)) : undefined,
});
