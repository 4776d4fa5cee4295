import { argumentsOf, demand, demandOnly, demandTool, type Dialect, halves, type StrictService } from './service.ts';

const FIELDS = {
  text: 'text',
  image: 'source',
  thinking: 'thinking signature',
  redacted_thinking: 'data',
  tool_use: 'id name input',
  tool_result: 'tool_use_id content is_error',
};

const blocksOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

function checkBlock(block) {
  demandOnly(block, `type cache_control ${FIELDS[block.type]}`);
  demand(block.type !== 'text' || block.text.trim(), 'text content blocks must contain non-whitespace text');
  if (block.type !== 'tool_result') return;
  blocksOf(block).forEach(checkBlock);
  demand(
    !block.is_error || blocksOf(block).every(({ type }) => type === 'text'),
    'all content must be type `text` if `is_error` is true',
  );
}

function checkMessages(body, service: StrictService) {
  const used = new Set<string>();
  let unanswered: string[] = [];
  demand(body.messages[0]?.role === 'user', 'the first message must use the "user" role');
  demand(body.messages.at(-1).role === 'user', 'This model does not support assistant message prefill.');
  for (const [index, message] of body.messages.entries()) {
    const blocks = blocksOf(message);
    demand(blocks.length > 0, `messages.${index}: all messages must have non-empty content`);
    blocks.forEach(checkBlock);
    const answers = blocks.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
    const leads = blocks.slice(0, answers.length).every(({ type }) => type === 'tool_result');
    demand(
      leads && answers.join() === unanswered.join(),
      `messages.${index}: each tool_use needs a tool_result immediately after`,
    );
    demand(!blocks.at(-1).type.endsWith('thinking'), 'The final block in an assistant message cannot be `thinking`.');
    unanswered = [];
    for (const block of blocks) {
      if (block.type === 'thinking') {
        const signature = service.sign(body.system, body.tools, body.messages.slice(0, index), block.thinking);
        demand(
          block.signature === signature,
          `messages.${index}: the thinking block is bound to a different conversation`,
        );
      }
      if (block.type !== 'tool_use') continue;
      demand(/^[\w-]+$/.test(block.id) && !used.has(block.id), `tool_use ids must be unique and plain: ${block.id}`);
      demand(/^[\w-]{1,128}$/.test(block.name), 'tool_use.name: invalid');
      demand(block.input?.constructor === Object, 'tool_use.input: Input should be a valid dictionary');
      used.add(block.id);
      unanswered.push(block.id);
    }
  }
  demand(unanswered.length === 0, 'each tool_use needs a tool_result immediately after');
}

const yes = { supported: true };
const no = { supported: false };

/** Anthropic's Messages, with a model that thinks adaptively and binds its thinking to all that came before. */
export const anthropic: Dialect = {
  type: 'anthropic',
  model: 'claude-opus-5-6',
  path: '/messages',
  overflow: { type: 'invalid_request_error', message: 'prompt is too long: 9000 tokens > 8000 maximum' },
  listing: {
    display_name: 'Claude Opus 5.6',
    max_input_tokens: 1_000_000,
    max_tokens: 128_000,
    capabilities: {
      image_input: yes,
      thinking: { ...yes, types: { adaptive: yes, enabled: no, disabled: no } },
      effort: { ...yes, high: yes, low: yes, max: yes, medium: yes, xhigh: null },
    },
  },
  check(body, headers, service) {
    demand(headers['anthropic-version'] === '2026-10-21', 'anthropic-version: header is required');
    demandOnly(body, 'model stream max_tokens system messages tools thinking output_config cache_control');
    demand(body.max_tokens > 0 && body.max_tokens <= 128_000, 'max_tokens: out of range');
    demand((body.thinking?.type ?? 'adaptive') === 'adaptive', 'thinking.type is not supported for this model');
    demand(/^(low|medium|high|max)$/.test(body.output_config?.effort ?? 'low'), 'output_config.effort: invalid');
    demand(
      JSON.stringify(body).split('"cache_control":').length <= 5,
      'A maximum of 4 blocks with cache_control may be provided.',
    );
    body.system?.forEach(checkBlock);
    for (const tool of body.tools ?? []) demandTool(tool.name, tool.input_schema);
    checkMessages(body, service);
  },
  events({ reasoning, text, calls = [], finish }, body, service) {
    const usage = { input_tokens: 200, cache_read_input_tokens: 800, cache_creation_input_tokens: 0, output_tokens: 1 };
    const events: ReturnType<Dialect['events']> = [
      ['headers', { type: 'message_start', message: { usage } }],
      ['headers', { type: 'ping' }],
    ];
    let index = 0;
    const emit = (stage, content_block: object, deltas: object[]) => {
      events.push(['headers', { type: 'content_block_start', index, content_block }]);
      for (const delta of deltas) events.push([stage, { type: 'content_block_delta', index, delta }]);
      events.push([stage, { type: 'content_block_stop', index: index++ }]);
    };
    if (reasoning !== undefined) {
      const shown = body.thinking?.display === 'summarized' ? reasoning : '';
      emit('reasoning', { type: 'thinking', thinking: '', signature: '' }, [
        ...halves(shown).map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature: service.sign(body.system, body.tools, body.messages, shown) },
      ]);
    }
    if (text)
      emit(
        'text',
        { type: 'text', text: '' },
        halves(text).map((half) => ({ type: 'text_delta', text: half })),
      );
    for (const call of calls) {
      const deltas = halves(argumentsOf(call)).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
      emit(
        'arguments',
        { type: 'tool_use', id: `toolu_${service.nextId()}`, name: call.name, input: {}, caller: { type: 'direct' } },
        deltas,
      );
    }
    const delta = {
      stop_reason: finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
      stop_details: finish === 'refusal' ? { type: finish, category: 'cyber', explanation: 'It could do harm.' } : null,
    };
    return [
      ...events,
      ['end', { type: 'message_delta', delta, usage: { output_tokens: 50, input_tokens: null } }],
      ['end', { type: 'message_stop' }],
    ];
  },
};
