import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import type { JsonObject } from '#shared/json.ts';
import type { Image } from '#shared/model.ts';
import { objectsIn, textIn } from '../loose-json.ts';
import { OpenAiClient } from '../openai-client.ts';
import type { Protocol, Target, WireRequest } from '../protocol.ts';
import { dataUrl, type PastReply } from '../wire-history.ts';
import { readChatReply } from './reply.ts';

/** Google's stand-in for the signature of a call that another model made. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

function userMessage(text: string, images: Image[]): ChatCompletionMessageParam {
  if (images.length === 0) return { role: 'user', content: text };
  const parts = images.map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrl(image) } }));
  return { role: 'user', content: text ? [{ type: 'text', text }, ...parts] : parts };
}

/** Reasoning goes back in the field that it came in, and only to the model that wrote it. */
function reasoningOf({ message, replay, refused }: PastReply, { repairs }: Target): JsonObject {
  const details = objectsIn(replay?.details);
  if (details.length > 0) {
    const isClaude = details.some(({ format }) => textIn(format).startsWith('anthropic'));
    return refused || (isClaude && message.prefixChanged) ? {} : { reasoning_details: details };
  }
  if (repairs.has('drop-reasoning-text')) return {};
  if (typeof replay?.reasoningField === 'string') return { [replay.reasoningField]: message.reasoning };
  // DeepSeek and Moonshot want the field on every message, also on those of another model.
  return repairs.has('add-reasoning-content') ? { reasoning_content: replay ? message.reasoning : ' ' } : {};
}

function replyMessages(past: PastReply, target: Target): ChatCompletionMessageParam[] {
  const { message, calls, results, replay, refused } = past;
  const extras = refused ? [] : objectsIn(replay?.extras);
  const needsSignature = target.endpoint.preset?.id === 'gemini' && !extras[0]?.extra_content;
  const toolCalls = calls.map(({ id, ...fn }, index) => ({
    ...extras[index],
    ...(needsSignature && index === 0 && UNSIGNED),
    id,
    type: 'function' as const,
    function: fn,
  }));
  const text = replay?.inThinkTags ? `<think>${message.reasoning}</think>\n\n${message.text}` : message.text;
  const images = results.flatMap((result) => result.images);
  return [
    {
      role: 'assistant',
      content: text || (calls.length > 0 ? null : ''),
      ...reasoningOf(past, target),
      tool_calls: calls.length > 0 ? toolCalls : undefined,
    },
    ...results.map((result) => ({ role: 'tool' as const, tool_call_id: result.callId, content: result.text })),
    // A tool message holds only text.
    ...(images.length > 0 ? [userMessage('The images of the tool results above:', images)] : []),
  ];
}

function messagesOf({ system, history }: WireRequest, target: Target): ChatCompletionMessageParam[] {
  const messages = history.flatMap((entry) =>
    entry.role === 'user' ? userMessage(entry.text, entry.images) : replyMessages(entry, target),
  );
  const { repairs } = target;
  if (system) messages.unshift({ role: repairs.has('no-system-role') ? 'user' : 'system', content: system });
  return repairs.has('alternate-roles') || repairs.has('no-system-role') ? alternating(messages) : messages;
}

/** Some templates want the user and the model to take turns, and count neither calls nor results as a turn. */
function alternating(messages: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  let lastSpeaker = 'assistant';
  return messages.flatMap((message): ChatCompletionMessageParam[] => {
    const speaks = message.role === 'user' || (message.role === 'assistant' && !message.tool_calls);
    if (!speaks) return [message];
    const speaksAgain = message.role === lastSpeaker;
    lastSpeaker = message.role;
    if (!speaksAgain) return [message];
    return [
      message.role === 'user' ? { role: 'assistant', content: 'Noted.' } : { role: 'user', content: 'Go on.' },
      message,
    ];
  });
}

function bodyOf(
  request: WireRequest,
  target: Target,
): ChatCompletionCreateParamsStreaming & { reasoning?: object; thinking?: object } {
  const { endpoint, model, effort, repairs, maxTokens, temperature, topP } = target;
  const service = endpoint.preset?.id;
  const common: ChatCompletionCreateParamsStreaming = {
    model,
    stream: true,
    stream_options: { include_usage: true },
    [service === 'openai' || repairs.has('max-completion-tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    temperature,
    top_p: topP,
    tools: request.tools.length > 0 ? request.tools.map((spec) => ({ type: 'function', function: spec })) : undefined,
    messages: messagesOf(request, target),
  };
  if (service === 'openrouter') {
    const caching = model.startsWith('anthropic/') && { cache_control: { type: 'ephemeral' } };
    return { ...common, ...caching, reasoning: effort ? { effort } : undefined };
  }
  if (service === 'deepseek' && effort === 'none') return { ...common, thinking: { type: 'disabled' } };
  return { ...common, reasoning_effort: effort as ReasoningEffort | undefined };
}

/** Chat Completions, as the compatible servers speak it. */
export const protocol: Protocol<ChatCompletionCreateParamsStreaming> = {
  body: bodyOf,
  sender: (body) => (options) => new OpenAiClient(options).chat.completions.create(body),
  read: readChatReply,
};
