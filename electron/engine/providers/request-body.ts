import type { ToolSpec } from '#shared/chat.ts';
import type { ModelRequest } from '../agent/model.ts';
import { forGemini } from './gemini-schema.ts';
import { isObject, objectIn, wellFormed } from './loose-json.ts';
import type { Protocol, Target } from './protocol.ts';
import { encodeItems, HistoryEncoder, type Omission } from './wire-messages.ts';

const CLOSING = Buffer.from(']}');

/** `extra_body` wins, and a null in it removes a field that the server refuses. */
function withExtras(fields: object, { endpoint }: Target): object {
  const merged = { ...objectIn(fields) };
  for (const [name, extra] of Object.entries(endpoint.extraBody)) {
    merged[name] = isObject(extra) ? { ...objectIn(merged[name]), ...extra } : (extra ?? undefined);
  }
  return merged;
}

/** Builds the requests for one model, from pieces that it encodes once. */
export class RequestBody {
  readonly #protocol: Protocol;
  readonly #history: HistoryEncoder;
  readonly #tools = new WeakMap<ToolSpec[], Buffer>();

  constructor(protocol: Protocol) {
    this.#protocol = protocol;
    this.#history = new HistoryEncoder(protocol);
  }

  build({ system, tools, messages }: ModelRequest, target: Target, omit?: Omission): Buffer[] {
    const protocol = this.#protocol;
    const fields = JSON.stringify(withExtras(protocol.fields(target, system), target), wellFormed);
    const opening = protocol.opening && system ? [encodeItems(protocol.opening(system))] : [];
    const [first = Buffer.alloc(0), ...rest] = [...opening, ...this.#history.encode(messages, target, omit)];
    return [Buffer.from(fields.slice(0, -1)), this.#middle(tools, target), first.subarray(1), ...rest, CLOSING];
  }

  /** The tools, and the start of the history's array. */
  #middle(tools: ToolSpec[], { choice, endpoint }: Target): Buffer {
    let bytes = this.#tools.get(tools);
    if (!bytes) {
      const gemini = endpoint.preset?.id === 'gemini' || /gemini/i.test(choice.model);
      const offered = gemini ? tools.map((tool) => ({ ...tool, parameters: forGemini(tool.parameters) })) : tools;
      const json = JSON.stringify(
        offered.map((tool) => this.#protocol.tool(tool)),
        wellFormed,
      );
      bytes = Buffer.from(`${offered.length > 0 ? `,"tools":${json}` : ''},"${this.#protocol.historyField}":[`);
      this.#tools.set(tools, bytes);
    }
    return bytes;
  }
}
