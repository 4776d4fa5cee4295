// What the model or an MCP server asks the user to fill in. Unlike an approval, it permits nothing.
import { z } from 'zod';
import { countOf } from './text.ts';

export const MAX_ANSWER_LENGTH = 100_000;

const answerText = z.string().max(MAX_ANSWER_LENGTH, 'An answer is too long.');
const valueSchema = z.union([answerText, z.number(), z.boolean(), z.array(answerText)]);
export type FormValue = z.infer<typeof valueSchema>;
export type FormValues = Record<string, FormValue>;

export interface Choice {
  value: string;
  label: string;
  description?: string;
}

/** `min` and `max` limit a text's length, a number, or how many choices are made. */
export type FormField = {
  id: string;
  title: string;
  description?: string;
  isRequired?: boolean;
  initial?: FormValue;
  min?: number;
  max?: number;
} & (
  | { kind: 'text'; format?: 'email' | 'uri' | 'date' | 'date-time' }
  | { kind: 'number' | 'integer' | 'boolean' }
  /** With `takesOther`, the user may answer in words of their own. */
  | { kind: 'one' | 'many'; choices: Choice[]; takesOther?: boolean }
);

export interface FormRequest {
  /** The MCP server that asks. Without one, the model does. */
  server?: string;
  title?: string;
  message?: string;
  fields: FormField[];
  /** A web page for the user to go to. The front end opens it when they accept. */
  url?: string;
}

export interface Form extends FormRequest {
  id: string;
  /** The item of the call that waits for the reply. */
  callId: string;
}

export const formReplySchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('accept'), values: z.record(z.string(), valueSchema) }),
  z.object({ action: z.literal('decline') }),
  /** The user made no choice, or could not be asked. */
  z.object({ action: z.literal('cancel') }),
]);
export type FormReply = z.infer<typeof formReplySchema>;

const FORMATS = {
  email: { schema: z.email({ pattern: z.regexes.unicodeEmail }), fault: 'Enter an email address.' },
  uri: { schema: z.url(), fault: 'Enter a full address, such as https://example.com.' },
  date: { schema: z.iso.date(), fault: 'Enter a date, such as 2030-01-31.' },
  'date-time': { schema: z.iso.datetime({ offset: true }), fault: 'Enter a time, such as 2030-01-31T09:00:00Z.' },
};

function rangeFault({ min, max }: FormField, amount: number, verb: string, name: (limit: number) => string = String) {
  if (min !== undefined && amount < min) return `${verb} at least ${name(min)}.`;
  return max !== undefined && amount > max ? `${verb} at most ${name(max)}.` : undefined;
}

/** What is wrong with a value, as a sentence for the user. */
export function faultIn(field: FormField, value: FormValue | undefined): string | undefined {
  if (value === undefined) return field.isRequired ? 'This needs an answer.' : undefined;
  switch (field.kind) {
    case 'text': {
      if (typeof value !== 'string') return 'Enter text.';
      const format = field.format && FORMATS[field.format];
      if (format && !format.schema.safeParse(value).success) return format.fault;
      return rangeFault(field, Array.from(value).length, 'Enter', (limit) => countOf(limit, 'character'));
    }
    case 'number':
    case 'integer':
      if (typeof value !== 'number' || !Number.isFinite(value)) return 'Enter a number, such as 1200 or 0.5.';
      if (field.kind === 'integer' && !Number.isSafeInteger(value)) return 'Enter a whole number.';
      return rangeFault(field, value, 'Enter');
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'Choose yes or no.';
    case 'one':
    case 'many': {
      const chosen = [value].flat();
      const isOffered = (each: unknown) =>
        field.takesOther ? typeof each === 'string' : field.choices.some((choice) => choice.value === each);
      if (Array.isArray(value) !== (field.kind === 'many') || !chosen.every(isOffered)) return 'That was not offered.';
      return rangeFault(field, chosen.length, 'Choose');
    }
  }
}

/** A server names the fields, and may call one `constructor`. */
export const valueOf = (values: FormValues, { id }: FormField): FormValue | undefined =>
  Object.hasOwn(values, id) ? values[id] : undefined;
