import type { ResponseStreamEvent } from 'openai/resources/responses/responses';
import { isObject, type JsonObject } from '#shared/json.ts';
import type { Usage } from '#shared/model.ts';
import type { DeltaSink, Reply } from '../../agent/model.ts';
import type { Endpoint } from '../endpoint.ts';
import { cutOff, serviceError } from '../errors.ts';
import type { HttpReply } from '../exchange.ts';
import { countIn, objectIn, objectsIn, textIn } from '../loose-json.ts';
import type { ProtocolReply, Target } from '../protocol.ts';

function usageOf(usage: JsonObject): Usage {
  const details = objectIn(usage.input_tokens_details);
  const cacheRead = countIn(details.cached_tokens);
  const cacheWrite = countIn(details.cache_write_tokens);
  const input = Math.max(0, countIn(usage.input_tokens) - cacheRead - cacheWrite);
  return { input, output: countIn(usage.output_tokens), cacheRead, cacheWrite };
}

const paragraphs = (parts: JsonObject[]) =>
  parts
    .map((part) => textIn(part.text ?? part.refusal))
    .filter(Boolean)
    .join('\n\n');

function replyOf(
  endpoint: Endpoint,
  response: JsonObject,
  items: JsonObject[],
  streamed = { text: '', reasoning: '' },
) {
  if (response.error || response.status === 'failed') throw serviceError(endpoint, response.error);
  if (response.status !== 'completed' && response.status !== 'incomplete') throw cutOff(endpoint);
  const ofType = (type: string) => items.filter((item) => item.type === type);
  const content = ofType('message').flatMap((item) => objectsIn(item.content));
  const reason = objectIn(response.incomplete_details).reason;
  const refused = reason === 'content_filter' || content.some((part) => part.type === 'refusal');
  const finish: Reply['finish'] = refused ? 'refusal' : response.status === 'incomplete' ? 'length' : 'complete';
  const isComplete = finish === 'complete';
  return {
    text: streamed.text || paragraphs(content),
    reasoning: streamed.reasoning || paragraphs(ofType('reasoning').flatMap((item) => objectsIn(item.summary))),
    calls: (isComplete ? ofType('function_call') : []).map((item) => ({
      id: textIn(item.call_id),
      name: textIn(item.name),
      arguments: textIn(item.arguments) || '{}',
    })),
    finish,
    usage: isObject(response.usage) ? usageOf(response.usage) : undefined,
    replay: { items: isComplete ? items : [] },
  } satisfies ProtocolReply;
}

export async function readResponse(http: HttpReply, sink: DeltaSink, { endpoint }: Target): Promise<ProtocolReply> {
  if (!http.events) return replyOf(endpoint, objectIn(http.json), objectsIn(objectIn(http.json).output));
  const written = { text: '', reasoning: '' };
  const currentPart = { text: '', reasoning: '' };
  const items: JsonObject[] = [];

  function write(field: 'text' | 'reasoning', part: string, delta: string) {
    const piece = written[field] && currentPart[field] !== part ? `\n\n${delta}` : delta;
    currentPart[field] = part;
    written[field] += piece;
    sink(field, piece);
  }

  let response: JsonObject | undefined;
  for await (const event of http.events as AsyncIterable<ResponseStreamEvent>) {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        write('text', String(event.output_index), event.delta);
        break;
      case 'response.reasoning_summary_text.delta':
        write('reasoning', `${event.output_index}.${event.summary_index}`, event.delta);
        break;
      case 'response.reasoning_text.delta':
        write('reasoning', String(event.output_index), event.delta);
        break;
      // The copy in `output_item.added` may lack part of its encrypted content.
      case 'response.output_item.done':
        items.push(objectIn(event.item));
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        response = { ...objectIn(event.response), status: event.type.slice('response.'.length) };
        break;
      case 'error':
        throw serviceError(endpoint, event);
      default:
    }
    if (response) break;
  }
  if (!response) throw cutOff(endpoint);
  return replyOf(endpoint, response, items.length > 0 ? items : objectsIn(response.output), written);
}
