// Changes to a request that get it past a service's refusal. They are chosen by what the service answers.
import { ModelError } from '../agent/model.ts';

/** Fields that a request can do without. `store` is not one: it keeps the chat from being stored at OpenAI. */
const OPTIONAL_FIELDS = [
  'temperature',
  'top_p',
  'reasoning_effort',
  'stream_options',
  'cache_control',
  'prompt_cache_key',
  'output_config',
  'include',
  'reasoning',
  'thinking',
] as const;

/** Each repair with the words that call for it, in the order in which they are tried. */
const SIGNS = [
  // Signed reasoning goes stale in ways that we cannot see, such as a key from another account.
  [
    'omit-reasoning',
    /bound to a different conversation|invalid .?signature|thought.signature|encrypted.content|cannot be modified/i,
  ],
  // Too large, too many or damaged. Left in the history, one would fail every later request.
  ['omit-images', /image|multimodal|\b(media|vision)/i],
  // OpenAI shows summaries of reasoning only to verified organisations.
  ['no-summary', /verified to generate reasoning summaries/i],
  ['add-reasoning-content', /reasoning_content.*(missing|passed back)|missing.*reasoning_content/i],
  ['drop-reasoning-text', /\breasoning(_content)?\b/],
  ['short-call-ids', /tool.?call.?ids?\b.*(length|alphanumeric|too long|pattern)/i],
  ['alternate-roles', /roles? must alternate|unexpected role|successive (user|assistant)/i],
  ['no-system-role', /system (role|message|prompt)s? (is |are )?not supported|only user and assistant roles/i],
  ['plain-schemas', /schema|grammar|function_declarations|(min|max)(Length|Items)/i],
  ['openapi-schemas', /schema|function_declarations|unknown name|additionalProperties/i],
  ['max-completion-tokens', /max_completion_tokens/],
  ['default-reply-limit', /max_(\w+_)?tokens|in the completion/],
] as const;

export type Repair = (typeof SIGNS)[number][0] | `without ${(typeof OPTIONAL_FIELDS)[number]}`;

/** The repairs that may mend this error. */
export function repairsFor(error: unknown): Repair[] {
  if (!(error instanceof ModelError)) return [];
  const named = SIGNS.filter(([, sign]) => sign.test(error.message)).map(([repair]) => repair);
  // Some services count the reply's limit against the window.
  if (error.kind === 'overflow') return named.filter((repair) => repair === 'default-reply-limit');
  if (error.kind !== 'rejected') return [];
  const fields = OPTIONAL_FIELDS.filter((field) => new RegExp(`\\b${field}\\b`).test(error.message));
  return [...named, ...fields.map((field) => `without ${field}` as const)];
}

/** Whether a repair that has worked holds for all later requests. The others concern one history. */
export const isLasting = (repair: Repair, error: ModelError): boolean =>
  error.kind === 'rejected' && !repair.startsWith('omit-');

export const withoutRefusedFields = (body: object, repairs: ReadonlySet<string>): object =>
  Object.fromEntries(Object.entries(body).filter(([field]) => !repairs.has(`without ${field}`)));

/** For the user, where the repair takes away something that they may have wanted. */
export function warningOf(repair: Repair, { message }: ModelError): string | undefined {
  if (repair === 'omit-images') return `The chat's images so far are left out, since one was refused. ${message}`;
  const field = /^without (temperature|top_p|reasoning_effort|reasoning|thinking|output_config)$/.exec(repair)?.[1];
  return field && `Requests now go without \`${field}\`, since it was refused. ${message}`;
}
