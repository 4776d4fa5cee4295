import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import type { JsonObject } from '#shared/json.ts';
import type { Image } from '#shared/model.ts';
import { objectsIn, textIn } from '../loose-json.ts';
import { OpenAiClient } from '../openai-client.ts';
import { type Protocol, type Target, type WireRequest, withExtras } from '../protocol.ts';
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
function reasoningOf({ message, replay, refused }: PastReply, { endpoint, choice }: Target): JsonObject {
  const details = objectsIn(replay?.details);
  if (details.length > 0) {
    const isClaude = details.some(({ format }) => textIn(format).startsWith('anthropic'));
    return refused || (isClaude && message.prefixChanged) ? {} : { reasoning_details: details };
  }
  if (typeof replay?.reasoningField === 'string') return { [replay.reasoningField]: message.reasoning };
  // DeepSeek wants the field on every message, even when it is empty.
  const isDeepSeek = endpoint.preset?.id === 'deepseek' || /^deepseek-(chat|reasoner|v\d)/.test(choice.model);
  return isDeepSeek ? { reasoning_content: replay ? message.reasoning : '' } : {};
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
  const images = results.flatMap((result) => result.images);
  return [
    {
      role: 'assistant',
      content: message.text || (calls.length > 0 ? null : ''),
      ...reasoningOf(past, target),
      tool_calls: calls.length > 0 ? toolCalls : undefined,
    },
    ...results.map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text })),
    // A tool message holds only text.
    ...(images.length > 0 ? [userMessage('The images of the tool results above:', images)] : []),
  ];
}

function messagesOf({ system, history }: WireRequest, target: Target): ChatCompletionMessageParam[] {
  const messages = history.flatMap((entry) =>
    entry.role === 'user' ? userMessage(entry.text, entry.images) : replyMessages(entry, target),
  );
  if (system) messages.unshift({ role: 'system', content: system });
  // Mistral's models, wherever they are served, refuse a history in which the user speaks right after a tool.
  if (!/(mi|mini|magi|dev|code)stral|[mp]ixtral/i.test(target.choice.model)) return messages;
  return messages.flatMap((message, at) =>
    message.role === 'user' && messages[at - 1]?.role === 'tool'
      ? [{ role: 'assistant', content: 'I have the results.' }, message]
      : [message],
  );
}

function bodyOf(
  request: WireRequest,
  target: Target,
): ChatCompletionCreateParamsStreaming & { reasoning?: object; thinking?: object } {
  const { endpoint, choice, maxTokens, temperature, topP } = target;
  const { model, effort } = choice;
  const service = endpoint.preset?.id;
  const common: ChatCompletionCreateParamsStreaming = {
    model,
    stream: true,
    stream_options: { include_usage: true },
    [service === 'openai' || /^(gpt-[5-9]|o\d)/.test(model) ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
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
export const protocol: Protocol = {
  name: 'chat',
  sender: (request, target) => (options) =>
    new OpenAiClient(options).chat.completions.create(withExtras(bodyOf(request, target), target)),
  read: readChatReply,
};
