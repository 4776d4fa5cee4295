import { argumentsOf, demand, demandOnly, demandTool, type Dialect, halves, type StrictService } from './service.ts';

function checkInput(input, service: StrictService) {
  const unanswered = new Set<string>();
  for (const [index, item] of input.entries()) {
    const issued = service.issued.get(item.id);
    demand(!item.id || issued, `Item with id '${item.id}' not found. Items are not persisted when store is false.`);
    if (issued?.after) {
      demand(
        input[index - 1]?.id === issued.after,
        `Item '${item.id}' was provided without its required 'reasoning' item.`,
      );
    }
    if (item.type === 'reasoning') {
      demand(item.encrypted_content, `Item with id '${item.id}' not found.`);
      demand(item.encrypted_content === service.sign(item.id), 'The encrypted content could not be verified.');
      const next = service.issued.get(input[index + 1]?.id);
      demand(next?.after === item.id, `Item '${item.id}' was provided without its required following item.`);
    } else if (item.type === 'function_call') {
      demand(item.call_id.length <= 64 && !unanswered.has(item.call_id), `Invalid call_id '${item.call_id}'.`);
      demand(/^[\w-]{1,64}$/.test(item.name) && typeof item.arguments === 'string', 'Invalid function call.');
      unanswered.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      demand(unanswered.delete(item.call_id), `No tool call found for function call output ${item.call_id}.`);
    } else {
      demandOnly(item, 'type id role content status phase');
      demand(!issued || item.phase === issued.phase, 'The phase of an assistant message must be sent back.');
      const allowed = item.role === 'assistant' ? /^(output_text|refusal)$/ : /^input_(text|image)$/;
      demand(
        typeof item.content === 'string' || item.content.every(({ type }) => allowed.test(type)),
        'Invalid content type.',
      );
    }
  }
  demand(unanswered.size === 0, `No tool output found for function call ${[...unanswered].join()}.`);
}

/** OpenAI's Responses. It also insists on `store: false` and `strict: false`, whose defaults do harm unseen. */
export const responses: Dialect = {
  type: 'openai',
  model: 'gpt-6.2-sol',
  path: '/responses',
  overflow: { message: 'Your input exceeds the context window of this model.', code: 'context_length_exceeded' },
  check(body, _, service) {
    demandOnly(
      body,
      'model stream store instructions input tools max_output_tokens reasoning include prompt_cache_key',
    );
    demand(body.prompt_cache_key?.length <= 64, 'prompt_cache_key: string too long.');
    demand(body.store === false, 'The chat would be stored.');
    demand(
      /^(low|medium|high|xhigh)$/.test(body.reasoning?.effort ?? 'low'),
      "Unsupported value for 'reasoning.effort'.",
    );
    for (const tool of body.tools ?? []) {
      demandOnly(tool, 'type name description parameters strict');
      demand(tool.strict === false, 'The tool would be strict.');
      demandTool(tool.name, tool.parameters);
    }
    checkInput(body.input, service);
  },
  events({ reasoning, text, calls = [], finish }, body, service) {
    const events: ReturnType<Dialect['events']> = [['headers', { type: 'response.created', response: {} }]];
    let output_index = -1;
    let after: string | undefined;
    const emit = (stage, item, deltaType: string, whole: string) => {
      output_index++;
      service.issued.set(item.id, { after, phase: item.phase });
      after = item.type === 'reasoning' ? item.id : undefined;
      const partial = { type: item.type, id: item.id, encrypted_content: after && 'partial' };
      events.push(['headers', { type: 'response.output_item.added', output_index, item: partial }]);
      for (const delta of halves(whole))
        events.push([stage, { type: `response.${deltaType}.delta`, output_index, summary_index: 0, delta }]);
      events.push([stage, { type: 'response.output_item.done', output_index, item }]);
    };
    if (reasoning) {
      const id = `rs_${service.nextId()}`;
      const shown = body.reasoning?.summary ? reasoning : '';
      const summary = shown ? [{ type: 'summary_text', text: shown }] : [];
      emit(
        'reasoning',
        { type: 'reasoning', id, summary, encrypted_content: service.sign(id) },
        'reasoning_summary_text',
        shown,
      );
    }
    if (text) {
      const content = [{ type: 'output_text', text, annotations: [] }];
      const phase = calls.length > 0 ? 'commentary' : 'final_answer';
      emit(
        'text',
        { type: 'message', id: `msg_${service.nextId()}`, role: 'assistant', status: 'completed', phase, content },
        'output_text',
        text,
      );
    }
    for (const call of calls) {
      const id = service.nextId();
      // Longer than Chat Completions allows.
      const call_id = `call_${String(id).padStart(48, '0')}`;
      const item = { type: 'function_call', id: `fc_${id}`, call_id, name: call.name, arguments: argumentsOf(call) };
      emit('arguments', item, 'function_call_arguments', item.arguments);
    }
    const usage = { input_tokens: 1000, output_tokens: 50, input_tokens_details: { cached_tokens: 800 } };
    const response = { usage, error: null, incomplete_details: finish ? { reason: finish } : null };
    return [...events, ['end', { type: finish ? 'response.incomplete' : 'response.completed', response }]];
  },
};
