import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  OutputConfig,
  TextBlockParam,
  ThinkingConfigParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { ToolSpec } from '#shared/chat.ts';
import type { Image } from '#shared/model.ts';
import type { ToolCall } from '../../agent/model.ts';
import { objectsIn, parseJson, textIn } from '../loose-json.ts';
import type { Protocol, Target, WireRequest } from '../protocol.ts';
import type { HistoryEntry, PastReply } from '../wire-history.ts';
import { AnthropicClient } from './client.ts';
import { readMessage } from './reply.ts';

/** The service demands a limit. This one is for a model of which nothing is known. */
const DEFAULT_MAX_TOKENS = 8192;
const MIN_THINKING_BUDGET = 1024;
const THINKING_BUDGETS: Record<string, number> = { low: 2048, medium: 8192, high: 24_576 };

/** A text block may not be blank. */
const textBlocks = (text: string): TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : []);

const contentOf = (text: string, images: Image[]) => [
  ...textBlocks(text),
  ...images.map(({ mediaType, base64 }): ImageBlockParam => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  })),
];

const toolUse = ({ id, name, arguments: json }: ToolCall): ContentBlockParam => ({
  type: 'tool_use',
  id,
  name,
  input: parseJson(json),
});

function assistantBlocks({ message, calls, replay, refused }: PastReply): ContentBlockParam[] {
  const stored = objectsIn(replay?.blocks);
  if (stored.length === 0) return [...textBlocks(message.text), ...calls.map(toolUse)];
  // A signature covers the system prompt, the tools and every message before it.
  const isSigned = !refused && !message.prefixChanged;
  const pending = [...calls];
  const blocks = stored.flatMap((block): ContentBlockParam[] => {
    if (block.type === 'text') return textBlocks(textIn(block.text));
    if (block.type === 'tool_use') return pending.splice(0, 1).map(toolUse);
    if (!isSigned) return [];
    if (block.type === 'redacted_thinking') return [{ type: block.type, data: textIn(block.data) }];
    if (block.type !== 'thinking') return [];
    return [{ type: block.type, thinking: textIn(block.thinking), signature: textIn(block.signature) }];
  });
  // A message may not end in thinking.
  return blocks.slice(0, blocks.findLastIndex(({ type }) => !type.endsWith('thinking')) + 1);
}

function messagesOf(entry: HistoryEntry): MessageParam[] {
  if (entry.role === 'user') {
    const content = contentOf(entry.text, entry.images);
    return [{ role: 'user', content: content.length > 0 ? content : '(empty)' }];
  }
  const blocks = assistantBlocks(entry);
  const results = entry.results.map(({ callId, text, images, failed }): ContentBlockParam => ({
    type: 'tool_result',
    tool_use_id: callId,
    content: contentOf(text, images),
    // An error may hold only text.
    is_error: (failed && images.length === 0) || undefined,
  }));
  return [
    ...(blocks.length > 0 ? [{ role: 'assistant' as const, content: blocks }] : []),
    ...(results.length > 0 ? [{ role: 'user' as const, content: results }] : []),
  ];
}

function thinkingOf({ effort, think, thinkingTypes }: Target, maxTokens: number): ThinkingConfigParam | undefined {
  // Where the service does not say, an effort implies a current model and `think` an older one.
  const types = thinkingTypes ?? (effort ? ['adaptive'] : ['enabled']);
  if (think === false && !effort && types.includes('disabled')) return { type: 'disabled' };
  // Without `display`, the text between calls arrives as empty thinking.
  if (types.includes('adaptive')) return { type: 'adaptive', display: 'summarized' };
  const budget = Math.min(THINKING_BUDGETS[effort ?? 'medium'] ?? Infinity, Math.floor(maxTokens * 0.75));
  const isWanted = (think || effort) && types.includes('enabled') && budget >= MIN_THINKING_BUDGET;
  return isWanted ? { type: 'enabled', budget_tokens: budget } : undefined;
}

const toolOf = ({ name, description, parameters }: ToolSpec): Tool => ({
  name,
  description,
  input_schema: { ...parameters, type: 'object' },
});

function bodyOf({ system, tools, history }: WireRequest, target: Target): MessageCreateParamsStreaming {
  const { model, effort } = target;
  const { maxTokens = DEFAULT_MAX_TOKENS } = target;
  const thinking = thinkingOf(target, maxTokens);
  const cache_control = { type: 'ephemeral' } as const;
  return {
    model,
    stream: true,
    max_tokens: maxTokens,
    // The first mark follows the history; the second lets other chats share the tools and the system prompt.
    cache_control,
    system: system.trim() ? [{ type: 'text', text: system, cache_control }] : undefined,
    thinking,
    output_config: effort && thinking?.type === 'adaptive' ? { effort: effort as OutputConfig['effort'] } : undefined,
    tools: tools.length > 0 ? tools.map(toolOf) : undefined,
    messages: history.flatMap(messagesOf),
  };
}

/** Anthropic's Messages. */
export const protocol: Protocol<MessageCreateParamsStreaming> = {
  body: bodyOf,
  sender: (body) => (options) => new AnthropicClient(options).messages.create(body),
  read: readMessage,
};
