import type { ToolSpec } from '#shared/chat.ts';
import type { Json } from '#shared/json.ts';
import type { Image, ModelChoice, Usage } from '#shared/model.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text as the model wrote it, which may be malformed. */
  arguments: string;
}

export interface UserMessage {
  role: 'user';
  text: string;
  images: Image[];
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  reasoning: string;
  calls: ToolCall[];
  /** Who wrote it. `reasoning` and `replay` mean nothing to another provider. */
  model: ModelChoice;
  replay?: Json;
  /** The system prompt, the tools or the history before it have changed since, which voids a thinking signature. */
  prefixChanged: boolean;
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  text: string;
  images: Image[];
  failed: boolean;
}

/** No assistant message is empty, each is followed by one result for each call, and every string is well-formed. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface ModelRequest {
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
}

export interface Reply {
  text: string;
  reasoning: string;
  /** Ids are present and distinct. Empty unless `finish` is `complete`. */
  calls: ToolCall[];
  /** `paused` asks for the same history again, with this reply. */
  finish: 'complete' | 'length' | 'refusal' | 'paused';
  usage?: Usage;
  replay?: Json;
  /** For the user: what the request had to do without, why the model declined, or the like. */
  warning?: string;
}

export type DeltaSink = (field: 'text' | 'reasoning', delta: string) => void;

export interface Model {
  choice: ModelChoice;
  contextWindow?: number;
  takesImages: boolean;
  /** In US dollars, if the price is known. */
  costOf(usage: Usage): number | undefined;
  /** Makes one attempt. Throws the signal's reason on abort, and otherwise only a `ModelError`. */
  stream(request: ModelRequest, sink: DeltaSink, signal: AbortSignal): Promise<Reply>;
}

export interface ModelSource {
  /** The configured large model when there is no choice. Throws a `ModelError` of the kind `config`. */
  resolve(choice?: ModelChoice): Promise<Model>;
  /** The model for titles, if one is configured. */
  resolveSmall(): Promise<Model | undefined>;
}

/** Its message says what happened and what to do next, and holds no key. `transient` and `loading` are worth a retry. */
export class ModelError extends Error {
  readonly kind: 'config' | 'auth' | 'overflow' | 'transient' | 'loading' | 'rejected';
  readonly retryAfterMs?: number;

  constructor(kind: ModelError['kind'], message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}
