import { isObject, type JsonObject } from '#shared/json.ts';
import type { Usage } from '#shared/model.ts';
import type { DeltaSink, Reply } from '../../agent/model.ts';
import { cutOff, serviceError } from '../errors.ts';
import type { HttpReply } from '../exchange.ts';
import { countIn, objectIn, objectsIn, textIn } from '../loose-json.ts';
import type { ProtocolReply, Target } from '../protocol.ts';
import { CallAssembler } from './calls.ts';
import { ThinkTagSplitter } from './think-tags.ts';

const EARLY_ENDS = new Map<string, Reply['finish']>([
  ['length', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'refusal'],
]);
const FAILED_END =
  /^(error|network_error|insufficient_system_resource|model_context_window_exceeded)$|malformed_function_call/i;

function usageOf(usage: JsonObject): Usage {
  const details = objectIn(usage.prompt_tokens_details);
  const prompt = countIn(usage.prompt_tokens);
  const cacheRead = countIn(details.cached_tokens ?? usage.prompt_cache_hit_tokens);
  const cacheWrite = countIn(details.cache_write_tokens);
  return {
    input: Math.max(0, prompt - cacheRead - cacheWrite),
    // Gemini counts its thinking in the total only.
    output: Math.max(countIn(usage.completion_tokens), countIn(usage.total_tokens) - prompt),
    cacheRead,
    cacheWrite,
    ...(typeof usage.cost === 'number' && { cost: usage.cost }),
  };
}

/** OpenRouter streams one block of reasoning as many details, with its signature in the last. */
function addDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  const field = detail.type === 'reasoning.summary' ? 'summary' : 'text';
  const continues = last && last.type === detail.type && last.index === detail.index && !last.signature;
  if (!continues || detail.type === 'reasoning.encrypted') details.push({ ...detail });
  else Object.assign(last, detail, { [field]: textIn(last[field]) + textIn(detail[field]) });
}

export async function readChatReply(http: HttpReply, sink: DeltaSink, { endpoint }: Target): Promise<ProtocolReply> {
  const written = { text: '', reasoning: '' };
  const assembler = new CallAssembler();
  const details: JsonObject[] = [];
  let reasoningField: string | undefined;
  let finishReason = '';
  let hasChoice = false;
  let refused = false;
  let usage: Usage | undefined;

  function write(field: 'text' | 'reasoning', delta: unknown) {
    if (typeof delta !== 'string' || !delta) return;
    written[field] += delta;
    sink(field, delta);
  }
  const content = new ThinkTagSplitter(write);

  for await (const data of http.events ?? [http.json].flat()) {
    const chunk = objectIn(Array.isArray(data) ? data[0] : data);
    const [choice = {}] = objectsIn(chunk.choices);
    if (chunk.error ?? choice.error) throw serviceError(endpoint, chunk.error ?? choice.error);
    if (isObject(chunk.usage)) usage = usageOf(chunk.usage);
    hasChoice ||= isObject(choice.delta ?? choice.message);
    finishReason = textIn(choice.finish_reason) || finishReason;

    const delta = objectIn(choice.delta ?? choice.message);
    if (typeof delta.reasoning_content === 'string') reasoningField ??= 'reasoning_content';
    else if (textIn(delta.reasoning)) reasoningField ??= 'reasoning';
    write('reasoning', delta.reasoning_content || delta.reasoning);
    content.add(textIn(delta.content));
    // Mistral sends a list of parts.
    for (const part of objectsIn(delta.content)) {
      for (const thought of objectsIn(part.thinking)) write('reasoning', thought.text);
      write('text', part.text);
    }
    write('text', delta.refusal);
    refused ||= Boolean(delta.refusal);
    for (const detail of objectsIn(delta.reasoning_details)) addDetail(details, detail);
    for (const piece of objectsIn(delta.tool_calls)) assembler.add(piece);
  }
  content.end();
  // Some gateways give no reason, and only end the stream as the protocol asks.
  const endedProperly = hasChoice && (!http.events || http.isDone());
  if (!finishReason && !endedProperly) throw cutOff(endpoint);
  if (FAILED_END.test(finishReason)) throw serviceError(endpoint, `it ended the reply with "${finishReason}"`);

  const finish = refused ? 'refusal' : (EARLY_ENDS.get(finishReason) ?? 'complete');
  const { calls, extras } = finish === 'complete' ? assembler.finish() : { calls: [], extras: [] };
  const hasExtras = extras.some((fields) => Object.keys(fields).length > 0);
  const replay = {
    reasoningField,
    inThinkTags: content.found || undefined,
    details: details.length > 0 ? details : undefined,
    extras: hasExtras ? extras : undefined,
  };
  return { ...written, calls, finish, usage, replay: Object.values(replay).some(Boolean) ? replay : undefined };
}
