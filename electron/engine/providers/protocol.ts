import type { ToolSpec } from '#shared/chat.ts';
import type { JsonObject } from '#shared/json.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { DeltaSink, Reply } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import type { HttpReply, Send } from './exchange.ts';
import { isObject, objectIn } from './loose-json.ts';
import type { HistoryEntry } from './wire-history.ts';

/** A model at an endpoint, with all that is known of it. */
export interface Target {
  endpoint: Endpoint;
  choice: ModelChoice;
  protocol: Protocol['name'];
  takesImages: boolean;
  maxTokens?: number;
  canReason?: boolean;
  /** Crush's switch for Claude's thinking. */
  think?: boolean;
  /** The kinds of thinking that a Claude model accepts, if its service said. */
  thinkingTypes?: string[];
  summaryRefused: boolean;
  temperature?: number;
  topP?: number;
}

export interface WireRequest {
  system: string;
  tools: ToolSpec[];
  history: HistoryEntry[];
}

export interface ProtocolReply extends Reply {
  replay?: JsonObject;
}

/** One wire format. */
export interface Protocol {
  /** Stored in each message's `replay`. */
  name: 'chat' | 'responses' | 'anthropic';
  sender(request: WireRequest, target: Target): Send;
  read(reply: HttpReply, sink: DeltaSink, target: Target): Promise<ProtocolReply>;
}

/** Adds `extra_body` to a request's body. Objects and lists are joined, and a null removes a field. */
export function withExtras<Body extends object>(body: Body, { endpoint }: Target): Body {
  const merged = { ...objectIn(body) };
  for (const [name, extra] of Object.entries(endpoint.extraBody)) {
    const own = merged[name];
    if (isObject(extra)) merged[name] = { ...objectIn(own), ...extra };
    else merged[name] = Array.isArray(extra) && Array.isArray(own) ? [...own, ...extra] : (extra ?? undefined);
  }
  return merged as Body;
}
