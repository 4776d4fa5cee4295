import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
  ChatCompletionTool,
} from 'openai/resources/chat/completions';
import type { JsonObject } from '#shared/json.ts';
import type { Image } from '#shared/model.ts';
import { objectsIn, textIn } from '../loose-json.ts';
import type { Protocol, Step, Target } from '../protocol.ts';
import { dataUrl } from '../wire-messages.ts';
import { client } from './client.ts';
import { readChatReply } from './reply.ts';

/** Google's stand-in for the signature of a call that another model made. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

function userMessage(text: string, images: Image[]): ChatCompletionMessageParam {
  if (images.length === 0) return { role: 'user', content: text };
  const parts = images.map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrl(image) } }));
  return { role: 'user', content: text ? [{ type: 'text', text }, ...parts] : parts };
}

/** Mistral's models, wherever they are served, refuse a history in which the user speaks right after a tool. */
function afterResults(message: ChatCompletionMessageParam, { choice }: Target): ChatCompletionMessageParam[] {
  const isMistral = /(mi|mini|magi|dev|code)stral|[mp]ixtral/i.test(choice.model);
  return isMistral ? [{ role: 'assistant', content: 'I have the results.' }, message] : [message];
}

/** Reasoning goes back in the field that it came in, and only to the model that wrote it. */
function reasoningOf({ message, replay, refused }: Step, { endpoint, choice }: Target): JsonObject {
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

function stepMessages(step: Step, target: Target): ChatCompletionMessageParam[] {
  const { message, calls, results, replay, refused } = step;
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
      ...reasoningOf(step, target),
      tool_calls: calls.length > 0 ? toolCalls : undefined,
    },
    ...results.map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text })),
    // A tool message holds only text.
    ...(images.length > 0 ? afterResults(userMessage('The images of the tool results above:', images), target) : []),
  ];
}

function fields({ endpoint, choice, maxTokens, temperature, topP }: Target) {
  const { model, effort } = choice;
  const service = endpoint.preset?.id;
  const common: Omit<ChatCompletionCreateParamsStreaming, 'messages'> = {
    model,
    stream: true,
    stream_options: { include_usage: true },
    [service === 'openai' || /^(gpt-[5-9]|o\d)/.test(model) ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    temperature,
    top_p: topP,
  };
  if (service === 'openrouter') {
    const caching = model.startsWith('anthropic/') && { cache_control: { type: 'ephemeral' } };
    return { ...common, ...caching, reasoning: effort ? { effort } : undefined };
  }
  if (service === 'deepseek' && effort === 'none') return { ...common, thinking: { type: 'disabled' } };
  return { ...common, reasoning_effort: effort };
}

/** Chat Completions, as the compatible servers speak it. */
export const protocol: Protocol = {
  name: 'chat',
  client,
  path: '/chat/completions',
  historyField: 'messages',
  fields,
  tool: (spec): ChatCompletionTool => ({ type: 'function', function: spec }),
  opening: (system): ChatCompletionMessageParam[] => [{ role: 'system', content: system }],
  user: ({ text, images }, target, followsResults) =>
    followsResults ? afterResults(userMessage(text, images), target) : [userMessage(text, images)],
  step: stepMessages,
  read: readChatReply,
};
