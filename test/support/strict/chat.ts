import { isDeepStrictEqual } from 'node:util';
import { argumentsOf, demand, demandOnly, demandTool, type Dialect, halves, type StrictService } from './service.ts';

/** How one compatible server differs from OpenAI's Chat Completions. */
interface Habits {
  type: string;
  model: string;
  requestFields?: string;
  messageFields?: string;
  reasoningDeltas?(reasoning: string, service: StrictService): object[];
  /** Sends each call whole, in this shape. */
  callDeltas?(call, index: number, service: StrictService): object[];
  checkAssistant?(message, service: StrictService): void;
  checkSchema?(schema): void;
  checkOrder?(roles: string): void;
  checkMessages?(messages): void;
  /** As for `Dialect`. */
  listing?: object;
  refusalStatus?: number;
}

function checkHistory(messages, habits: Habits, service: StrictService) {
  let unanswered: string[] = [];
  for (const message of messages) {
    if (message.role === 'tool') {
      demand(unanswered.includes(message.tool_call_id), "A 'tool' message must answer a preceding tool call.");
      demand(typeof message.content === 'string', "A 'tool' message holds only text.");
      unanswered = unanswered.filter((id) => id !== message.tool_call_id);
      continue;
    }
    demand(unanswered.length === 0, `Tool calls have no response: ${unanswered.join()}.`);
    if (message.role !== 'assistant') continue;
    demandOnly(message, `role content tool_calls ${habits.messageFields}`);
    demand(message.content || message.tool_calls, 'An assistant message needs content or tool_calls.');
    demand(message.tool_calls?.length !== 0, 'tool_calls may not be empty.');
    for (const call of message.tool_calls ?? []) {
      demandOnly(call, `id type function ${habits.messageFields}`);
      demand(call.id.length <= 40 && !unanswered.includes(call.id), `Invalid tool call id '${call.id}'.`);
      demand(/^[\w-]{1,64}$/.test(call.function.name), 'Invalid function name.');
      JSON.parse(call.function.arguments);
      unanswered.push(call.id);
    }
    habits.checkAssistant?.(message, service);
  }
  demand(unanswered.length === 0, `Tool calls have no response: ${unanswered.join()}.`);
}

const chatDialect = (habits: Habits): Dialect => ({
  type: habits.type,
  model: habits.model,
  path: '/chat/completions',
  listing: habits.listing,
  refusalStatus: habits.refusalStatus,
  overflow: { message: "This model's maximum context length is 8000 tokens.", code: 'context_length_exceeded' },
  check(body, _, service) {
    const fields = 'model stream stream_options messages tools max_tokens temperature top_p';
    demandOnly(body, `${fields} ${habits.requestFields ?? 'reasoning_effort'}`);
    for (const { function: tool } of body.tools ?? []) {
      demandTool(tool.name, tool.parameters);
      habits.checkSchema?.(tool.parameters);
    }
    checkHistory(body.messages, habits, service);
    habits.checkMessages?.(body.messages);
    habits.checkOrder?.(body.messages.map(({ role }) => role).join(' '));
  },
  events({ reasoning = '', text, calls = [], finish }, body, service) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      choices: [{ index: 0, delta, finish_reason }],
    });
    const events: ReturnType<Dialect['events']> = [['headers', chunk({ role: 'assistant', content: '' })]];
    for (const delta of (reasoning && habits.reasoningDeltas?.(reasoning, service)) || [])
      events.push(['reasoning', chunk(delta)]);
    for (const content of text ? halves(text) : []) events.push(['text', chunk({ content })]);
    for (const [index, each] of calls.entries()) {
      // As Kimi names them: Anthropic would refuse the dot and the colon.
      const id = `functions.call:${service.nextId()}`;
      service.issued.set(id, reasoning);
      const call = { id, type: 'function', function: { name: each.name, arguments: argumentsOf(each) } };
      const [head, tail] = halves(argumentsOf(each));
      const pieces = habits.callDeltas?.(call, index, service) ?? [
        { ...call, index, function: { name: each.name, arguments: head } },
        { index, function: { arguments: tail } },
      ];
      for (const piece of pieces) events.push(['arguments', chunk({ tool_calls: [piece] })]);
    }
    events.push(['end', chunk({}, finish ?? (calls.length > 0 && !habits.callDeltas ? 'tool_calls' : 'stop'))]);
    const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 800 } };
    if (body.stream_options?.include_usage) events.push(['end', { choices: [], usage }]);
    return [...events, ['end', '[DONE]']];
  },
});

/** Takes no reasoning back. */
export const plainChat = chatDialect({ type: 'openai-compat', model: 'plain' });

export const deepSeek = chatDialect({
  type: 'openai-compat',
  model: 'deepseek-v4-pro',
  messageFields: 'reasoning_content',
  reasoningDeltas: (reasoning) => halves(reasoning).map((reasoning_content) => ({ reasoning_content })),
  checkAssistant({ reasoning_content, tool_calls }, { issued }) {
    const own = issued.get(tool_calls?.[0].id) ?? reasoning_content;
    demand(
      typeof own === 'string' && own === reasoning_content,
      'The reasoning_content must be passed back to the API.',
    );
  },
});

export const ollama = chatDialect({
  type: 'ollama',
  model: 'qwen3:8b',
  messageFields: 'reasoning',
  reasoningDeltas: (whole) => halves(whole).map((reasoning) => ({ reasoning })),
  callDeltas: (call) => [{ ...call, index: 0 }],
});

export const mistral = chatDialect({
  type: 'openai-compat',
  model: 'devstral-medium-latest',
  checkOrder(roles) {
    demand(!roles.includes('tool user'), "Unexpected role 'user' after role 'tool'");
    demand(!roles.endsWith('assistant'), 'Expected last role User or Tool for serving but got assistant');
  },
});

/** Every value of a keyword in a schema. */
function valuesOf(keyword: RegExp, schema) {
  const found: unknown[] = [];
  JSON.stringify(schema, (key, value) => (keyword.test(key) && typeof value !== 'object' && found.push(value), value));
  return found;
}

/** llama.cpp with one of Mistral's templates. It answers 500 to what a template or a grammar refuses. */
export const llamaCpp = chatDialect({
  type: 'openai-compat',
  model: 'local.gguf',
  listing: { owned_by: 'llamacpp', meta: { n_ctx: 32_768, n_ctx_train: 131_072 } },
  refusalStatus: 500,
  checkSchema(schema) {
    const isAnchored = valuesOf(/^pattern$/, schema).every((pattern) => /^\^.*\$$/.test(String(pattern)));
    demand(isAnchored, "JSON schema conversion failed: Pattern must start with '^' and end with '$'");
    demand(
      valuesOf(/^max(Length|Items)$/, schema).every((bound) => Number(bound) < 2000),
      'Failed to parse grammar',
    );
  },
  checkMessages(messages) {
    demand(!JSON.stringify(messages).includes('image_url'), 'image input is not supported - hint: provide the mmproj');
    const turns = messages.filter(({ role, tool_calls }) => /user|assistant/.test(role) && !tool_calls);
    const alternate = turns.every(({ role }, at) => (role === 'user') === (at % 2 === 0));
    demand(alternate, 'Jinja Exception: After the optional system message, conversation roles must alternate');
    const hasShortIds = messages.every(({ tool_call_id: id }) => !id || /^[a-z\d]{9}$/i.test(id));
    demand(hasShortIds, 'Jinja Exception: Tool call IDs should be alphanumeric strings with length 9!');
  },
});

export const moonshot = chatDialect({
  type: 'openai-compat',
  model: 'kimi-k2.6',
  messageFields: 'reasoning_content',
  checkAssistant: ({ tool_calls, reasoning_content }) =>
    demand(
      !tool_calls || typeof reasoning_content === 'string',
      'reasoning_content is missing in assistant tool call message',
    ),
});

/** Streams reasoning, and does not take it back. */
export const groq = chatDialect({
  type: 'openai-compat',
  model: 'openai/gpt-oss-120b',
  reasoningDeltas: (whole) => halves(whole).map((reasoning) => ({ reasoning })),
});

export const xai = chatDialect({
  type: 'openai-compat',
  model: 'grok-4.7',
  checkSchema: (schema) => demand(valuesOf(/^(min|max)(Length|Items)$/, schema).length === 0, 'Invalid tool schema'),
});

const detail = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };

export const openRouter = chatDialect({
  type: 'openrouter',
  model: 'anthropic/claude-sonnet-5-6',
  requestFields: 'reasoning cache_control',
  messageFields: 'reasoning reasoning_details',
  reasoningDeltas: (whole, service) => [
    ...halves(whole).map((text) => ({ reasoning: text, reasoning_details: [{ ...detail, text }] })),
    { reasoning_details: [{ ...detail, signature: service.sign(whole) }] },
  ],
  checkAssistant({ reasoning_details = [] }, service) {
    for (const { text, ...rest } of reasoning_details) {
      demand(
        isDeepStrictEqual(rest, { ...detail, signature: service.sign(text) }),
        'Invalid `signature` in thinking block',
      );
    }
  },
});

function checkGeminiSchema(schema) {
  const limits = 'minimum maximum minItems maxItems minLength maxLength pattern';
  demandOnly(schema, `type description nullable enum properties required items anyOf ${limits}`);
  demand(schema.anyOf ?? typeof schema.type === 'string', 'The schema did not specify one type.');
  demand(schema.type !== 'array' || schema.items, 'items: missing field.');
  demand(schema.enum?.every((value) => typeof value === 'string') ?? true, 'enum: only allowed for STRING type.');
  demand(schema.required?.every((name) => name in schema.properties) ?? true, 'required: property is not defined.');
  [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), ...[schema.items ?? []].flat()].forEach(
    checkGeminiSchema,
  );
}

export const gemini = chatDialect({
  type: 'google',
  model: 'gemini-3.5-pro',
  messageFields: 'extra_content',
  checkSchema: checkGeminiSchema,
  callDeltas: (call, index, service) => [
    call,
    ...(index === 0 ? [{ extra_content: { google: { thought_signature: service.sign(call.id) } } }] : []),
  ],
  checkAssistant({ tool_calls: [first] = [] as Awaited<ReturnType<typeof JSON.parse>> }, service) {
    const signature = first?.extra_content?.google.thought_signature;
    const isValid = !first || signature === service.sign(first.id) || signature === 'skip_thought_signature_validator';
    demand(isValid, 'Function call is missing a thought_signature.');
  },
});
