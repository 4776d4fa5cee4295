// A form and its reply, in the protocol's terms.
import type {
  CreateElicitationRequest,
  CreateElicitationResponse,
  ElicitationPropertySchema,
} from '@agentclientprotocol/sdk';
import { valuesOf } from '#shared/form-entries.ts';
import { type Form, type FormField, type FormReply, formReplySchema } from '#shared/form.ts';

/** The protocol has no choice that also takes words, so those get a field of their own. */
const otherId = ({ id }: FormField) => `${id}-other`;

const takesOther = (field: FormField) => 'takesOther' in field && field.takesOther;

function propertyOf(field: FormField): ElicitationPropertySchema {
  const { title, description, initial, min, max } = field;
  const common = { title, description, default: initial };
  switch (field.kind) {
    case 'text':
      return { ...common, type: 'string', format: field.format, minLength: min, maxLength: max };
    case 'one':
    case 'many': {
      const options = field.choices.map(({ value, label, ...rest }) => ({ ...rest, const: value, title: label }));
      if (field.kind === 'one') return { ...common, type: 'string', oneOf: options };
      return { ...common, type: 'array', items: { anyOf: options }, minItems: min, maxItems: max };
    }
    default:
      return { ...common, type: field.kind, minimum: min, maximum: max };
  }
}

export function elicitationOf(sessionId: string, form: Form): CreateElicitationRequest {
  const { id, callId, server, title, fields, url } = form;
  const opening = server ? `The MCP server "${server}" asks:` : 'Lathe asks:';
  const message = [opening, title, form.message].filter(Boolean).join('\n');
  const scope = { sessionId, toolCallId: callId, message };
  if (url) return { ...scope, mode: 'url', elicitationId: id, url };
  const properties: Record<string, ElicitationPropertySchema> = Object.fromEntries(
    fields.flatMap((field) => [
      [field.id, propertyOf(field)] as const,
      ...(takesOther(field) ? [[otherId(field), { type: 'string', title: 'In your own words' }] as const] : []),
    ]),
  );
  const required = fields.flatMap((field) => (field.isRequired ? field.id : []));
  return { ...scope, mode: 'form', requestedSchema: { type: 'object', properties, required } };
}

export function replyOf({ server, fields }: Form, response: CreateElicitationResponse): FormReply {
  // A user who closes the model's question has seen it, and is not to be asked again.
  if (response.action !== 'accept') return { action: server && response.action !== 'decline' ? 'cancel' : 'decline' };
  const reply = formReplySchema.options[0].parse({ action: 'accept', values: response.content ?? {} });
  if (server) return reply;
  const entries = fields.map((field) => ({
    chosen: takesOther(field) ? [reply.values[field.id] ?? []].flat().map(String) : [],
    text: String(reply.values[takesOther(field) ? otherId(field) : field.id] ?? ''),
  }));
  return { action: 'accept', values: valuesOf(fields, entries) };
}
