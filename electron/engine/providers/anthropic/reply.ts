import type { RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import type { JsonObject } from '#shared/json.ts';
import type { DeltaSink, Reply } from '../../agent/model.ts';
import type { Endpoint } from '../endpoint.ts';
import { cutOff, serviceError } from '../errors.ts';
import type { HttpReply } from '../exchange.ts';
import { countIn, objectIn, objectsIn, textIn } from '../loose-json.ts';
import type { ProtocolReply, Target } from '../protocol.ts';

const EARLY_ENDS = new Map<unknown, Reply['finish']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'refusal'],
  ['pause_turn', 'paused'],
]);

function replyOf(endpoint: Endpoint, message: JsonObject): ProtocolReply {
  if (message.error) throw serviceError(endpoint, message);
  if (!message.stop_reason) throw cutOff(endpoint);
  if (message.stop_reason === 'schema_enforcement_failed')
    throw serviceError(endpoint, 'it could not form a valid reply');
  const finish = EARLY_ENDS.get(message.stop_reason) ?? 'complete';
  const blocks = objectsIn(message.content);
  const usage = objectIn(message.usage);
  const joined = (field: string) =>
    blocks
      .map((block) => textIn(block[field]))
      .filter(Boolean)
      .join('\n\n');
  const calls = blocks
    .filter(({ type }) => type === 'tool_use' && finish === 'complete')
    .map(({ id, name, json, input }) => ({
      id: textIn(id),
      name: textIn(name),
      arguments: textIn(json) || JSON.stringify(input ?? {}),
    }));
  return {
    text: joined('text'),
    reasoning: joined('thinking'),
    calls,
    finish,
    warning: textIn(objectIn(message.stop_details).explanation) || undefined,
    usage: {
      input: countIn(usage.input_tokens),
      output: countIn(usage.output_tokens),
      cacheRead: countIn(usage.cache_read_input_tokens),
      cacheWrite: countIn(usage.cache_creation_input_tokens),
    },
    // A call is stored with the chat, so only its place among the blocks is kept here.
    replay: { blocks: blocks.map((block) => (block.type === 'tool_use' ? { type: block.type } : block)) },
  };
}

export async function readMessage(http: HttpReply, sink: DeltaSink, { endpoint }: Target): Promise<ProtocolReply> {
  if (!http.events) return replyOf(endpoint, objectIn(http.json));
  const blocks = new Map<number, JsonObject>();
  const usage: JsonObject = {};
  const shownLast: { text?: JsonObject; reasoning?: JsonObject } = {};
  let ending: JsonObject = {};

  function append(block: JsonObject, key: string, delta: string, shownAs?: 'text' | 'reasoning') {
    block[key] = textIn(block[key]) + delta;
    if (!shownAs || !delta) return;
    sink(shownAs, (shownLast[shownAs] ?? block) === block ? delta : `\n\n${delta}`);
    shownLast[shownAs] = block;
  }
  function count(counts: unknown) {
    for (const [name, value] of Object.entries(objectIn(counts))) if (value) usage[name] = value;
  }

  for await (const event of http.events as AsyncIterable<RawMessageStreamEvent>) {
    if (event.type === 'message_stop') break;
    if (event.type === 'message_start') count(event.message.usage);
    if (event.type === 'content_block_start') blocks.set(event.index, objectIn(event.content_block));
    if (event.type === 'message_delta') {
      if (event.delta.stop_reason) ending = objectIn(event.delta);
      count(event.usage);
    }
    if (event.type !== 'content_block_delta') continue;
    const { delta } = event;
    const block = blocks.get(event.index) ?? {};
    if (delta.type === 'text_delta') append(block, 'text', delta.text, 'text');
    if (delta.type === 'thinking_delta') append(block, 'thinking', delta.thinking, 'reasoning');
    if (delta.type === 'input_json_delta') append(block, 'json', delta.partial_json);
    if (delta.type === 'signature_delta') block.signature = delta.signature;
  }
  return replyOf(endpoint, { ...ending, content: [...blocks.values()], usage });
}
