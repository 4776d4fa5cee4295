import type { ToolSpec } from '#shared/chat.ts';
import type { JsonObject } from '#shared/json.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { AssistantMessage, DeltaSink, Reply, ToolCall, ToolMessage, UserMessage } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import type { Client, HttpReply } from './exchange.ts';

/** A model at an endpoint, with all that is known of it. */
export interface Target {
  endpoint: Endpoint;
  choice: ModelChoice;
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

/** An earlier reply and the results of its calls, with ids, names and arguments that the target accepts. */
export interface Step {
  message: AssistantMessage;
  calls: ToolCall[];
  results: ToolMessage[];
  /** Only if this very model wrote the message, through this protocol. */
  replay?: JsonObject;
  /** Whether signed or encrypted reasoning in `replay` has been refused since. */
  refused: boolean;
}

export interface ProtocolReply extends Reply {
  replay?: JsonObject;
}

/** One wire format. */
export interface Protocol {
  /** Stored in each message's `replay`. */
  name: 'chat' | 'responses' | 'anthropic';
  client: Client;
  path: string;
  historyField: string;
  /** Every field of the request but the tools and the history. */
  fields(target: Target, system: string): object;
  tool(spec: ToolSpec): object;
  /** What comes before the history, where the system prompt is a message. */
  opening?(system: string): object[];
  user(message: UserMessage, target: Target, followsResults: boolean): object[];
  step(step: Step, target: Target): object[];
  read(reply: HttpReply, sink: DeltaSink, target: Target): Promise<ProtocolReply>;
}
