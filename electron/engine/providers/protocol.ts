import type { ToolSpec } from '#shared/chat.ts';
import { isObject, type JsonObject } from '#shared/json.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { DeltaSink, Reply } from '../agent/model.ts';
import type { HttpReply, Send } from './exchange.ts';
import { objectIn } from './loose-json.ts';
import type { Repair } from './repairs.ts';
import type { Route } from './route.ts';
import type { HistoryEntry } from './wire-history.ts';

/** A model at an endpoint, with all that is known of it. */
export interface Target extends Route {
  choice: ModelChoice;
  repairs: ReadonlySet<Repair>;
  effort?: string;
  takesImages: boolean;
  maxTokens?: number;
  canReason?: boolean;
  /** Crush's switch for Claude's thinking. */
  think?: boolean;
  /** The kinds of thinking that a Claude model accepts, where that is known. */
  thinkingTypes?: string[];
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
export interface Protocol<Body extends object = object> {
  body(request: WireRequest, target: Target): Body;
  sender(body: Body): Send;
  read(reply: HttpReply, sink: DeltaSink, target: Target): Promise<ProtocolReply>;
}

/** Adds `extra_body` to a request's body. Objects and lists are joined, and a null removes a field. */
export function withExtras(body: object, { endpoint }: Target): object {
  const merged = { ...objectIn(body) };
  for (const [name, extra] of Object.entries(endpoint.extraBody)) {
    const own = merged[name];
    if (isObject(extra)) merged[name] = { ...objectIn(own), ...extra };
    else merged[name] = Array.isArray(extra) && Array.isArray(own) ? [...own, ...extra] : (extra ?? undefined);
  }
  return merged;
}
