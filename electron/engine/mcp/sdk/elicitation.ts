// A server's requests for input, in Lathe's terms.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  ElicitationCompleteNotificationSchema,
  type ElicitRequestParams,
  ElicitRequestSchema,
  ElicitRequestURLParamsSchema,
  ErrorCode,
  McpError,
  type PrimitiveSchemaDefinition,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Choice, FormField, FormRequest } from '#shared/form.ts';
import { type ConnectionEvents, VisitRequired } from '../connection.ts';

const MAX_FIELDS = 100;
const MAX_FORM_LENGTH = 200_000;

const visitsSchema = z.object({ elicitations: z.array(ElicitRequestURLParamsSchema).min(1).max(10) });

const plainChoices = (values: string[], labels?: string[]): Choice[] =>
  values.map((value, index) => ({ value, label: labels?.[index] ?? value }));

const titledChoices = (options: { const: string; title: string }[]): Choice[] =>
  options.map((option) => ({ value: option.const, label: option.title }));

function fieldOf(id: string, schema: PrimitiveSchemaDefinition, isRequired: boolean): FormField {
  const field = { id, title: schema.title || id, description: schema.description, initial: schema.default, isRequired };
  if (schema.type === 'boolean') return { ...field, kind: 'boolean' };
  if (schema.type === 'array') {
    const choices = 'enum' in schema.items ? plainChoices(schema.items.enum) : titledChoices(schema.items.anyOf);
    return { ...field, kind: 'many', choices, min: schema.minItems, max: schema.maxItems };
  }
  if (schema.type !== 'string') return { ...field, kind: schema.type, min: schema.minimum, max: schema.maximum };
  if ('oneOf' in schema) return { ...field, kind: 'one', choices: titledChoices(schema.oneOf) };
  if ('enum' in schema) {
    const choices = plainChoices(schema.enum, 'enumNames' in schema ? schema.enumNames : undefined);
    return { ...field, kind: 'one', choices };
  }
  return { ...field, kind: 'text', format: schema.format, min: schema.minLength, max: schema.maxLength };
}

const refusal = (message: string) => new McpError(ErrorCode.InvalidParams, message);

function formOf(params: ElicitRequestParams): FormRequest {
  const { message } = params;
  if (JSON.stringify(params).length > MAX_FORM_LENGTH) throw refusal('The request is too large to show.');
  if (params.mode === 'url') {
    const url = new URL(params.url);
    if (!/^https?:$/.test(url.protocol)) throw refusal('Lathe opens only http and https addresses.');
    // `href` shows a look-alike host name in Punycode.
    return { message, fields: [], url: url.href };
  }
  const { properties, required = [] } = params.requestedSchema;
  const fields = Object.entries(properties).map(([id, schema]) => fieldOf(id, schema, required.includes(id)));
  if (fields.length > MAX_FIELDS) throw refusal(`A form can have ${MAX_FIELDS} fields at most.`);
  return { message, fields };
}

/** Must come before the handshake, which tells the server what it may ask. */
export function takeElicitations(client: Client, events: ConnectionEvents): void {
  client.registerCapabilities({ elicitation: { form: {}, url: {} } });
  client.setNotificationHandler(ElicitationCompleteNotificationSchema, ({ params }) =>
    events.visited(params.elicitationId),
  );
  client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => {
    const reply = await events.ask(formOf(params), signal);
    if (reply.action !== 'accept' || params.mode === 'url') return { action: reply.action };
    return { action: 'accept', content: reply.values };
  });
}

/** The error by which a server turns a request away until the user has been to some pages. */
export function visitRequired(error: unknown): VisitRequired | undefined {
  if (!(error instanceof McpError && error.code === ErrorCode.UrlElicitationRequired)) return undefined;
  const visits = visitsSchema
    .safeParse(error.data)
    .data?.elicitations.map((params) => ({ id: params.elicitationId, form: formOf(params) }));
  return visits && new VisitRequired(visits);
}
