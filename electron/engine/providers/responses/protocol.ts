import { hash } from 'node:crypto';
import type {
  ResponseCreateParamsStreaming,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import type { ReasoningEffort } from 'openai/resources/shared';
import type { JsonObject } from '#shared/json.ts';
import type { Image } from '#shared/model.ts';
import type { ToolCall } from '../../agent/model.ts';
import { objectsIn } from '../loose-json.ts';
import { OpenAiClient } from '../openai-client.ts';
import type { Protocol, Target, WireRequest } from '../protocol.ts';
import { dataUrl, type HistoryEntry, type PastReply } from '../wire-history.ts';
import { readResponse } from './reply.ts';

function contentOf(text: string, images: Image[]): string | ResponseInputContent[] {
  if (images.length === 0) return text;
  const parts = images.map((image): ResponseInputContent => ({
    type: 'input_image',
    detail: 'auto',
    image_url: dataUrl(image),
  }));
  return text ? [{ type: 'input_text', text }, ...parts] : parts;
}

const callItem = ({ id, ...call }: ToolCall): ResponseInputItem => ({ type: 'function_call', call_id: id, ...call });

/** Nothing is stored at the service, so each item of its own goes back, in order. */
function outputItems({ message, calls, replay, refused }: PastReply): object[] {
  const stored = objectsIn(replay?.items);
  if (stored.length === 0) {
    return [...(message.text ? [{ role: 'assistant' as const, content: message.text }] : []), ...calls.map(callItem)];
  }
  const isReasoning = (item: JsonObject) => item.type === 'reasoning';
  // Reasoning cannot be sent by its id alone, nor without the item that followed it.
  const keepsReasoning = !refused && stored.filter(isReasoning).every((item) => item.encrypted_content);
  const pending = [...calls];
  return stored
    .slice(0, stored.findLastIndex((item) => !isReasoning(item)) + 1)
    .filter((item) => keepsReasoning || !isReasoning(item))
    .flatMap((item): JsonObject[] => {
      // An item's id ties it to the reasoning before it.
      const kept = keepsReasoning ? item : { ...item, id: undefined };
      if (item.type !== 'function_call') return [kept];
      const call = pending.shift();
      return call ? [{ ...kept, call_id: call.id, name: call.name, arguments: call.arguments }] : [];
    });
}

function itemsOf(entry: HistoryEntry): ResponseInputItem[] {
  if (entry.role === 'user') return [{ role: 'user', content: contentOf(entry.text, entry.images) }];
  const results = entry.results.map(({ callId, text, images }): ResponseInputItem => ({
    type: 'function_call_output',
    call_id: callId,
    output: contentOf(text, images),
  }));
  return [...(outputItems(entry) as ResponseInputItem[]), ...results];
}

function bodyOf({ system, tools, history }: WireRequest, target: Target): ResponseCreateParamsStreaming {
  const { model, effort } = target;
  // A model that the catalog does not know is a new one, and those reason.
  const reasons = target.canReason !== false && !target.repairs.has('without reasoning');
  const samples = !reasons || effort === 'none';
  return {
    model,
    stream: true,
    store: false,
    instructions: system || undefined,
    // It leads a project's requests to the same cache.
    prompt_cache_key: hash('sha1', system),
    max_output_tokens: target.maxTokens,
    ...(reasons && {
      reasoning: {
        effort: effort as ReasoningEffort | undefined,
        summary: target.repairs.has('no-summary') ? undefined : 'auto',
      },
    }),
    ...(reasons && { include: ['reasoning.encrypted_content'] }),
    ...(samples && { temperature: target.temperature, top_p: target.topP }),
    // Left to itself, the service is strict, and the model fills each optional argument with a blank.
    tools: tools.length > 0 ? tools.map((spec) => ({ type: 'function', ...spec, strict: false })) : undefined,
    input: history.flatMap(itemsOf),
  };
}

/** OpenAI's Responses. */
export const protocol: Protocol<ResponseCreateParamsStreaming> = {
  body: bodyOf,
  sender: (body) => (options) => new OpenAiClient(options).responses.create(body),
  read: readResponse,
};
